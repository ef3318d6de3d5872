from datetime import date
from itertools import permutations

import pytest
from support.loopback import Loopback, Reply

from factlight_server.inputs.files.ratings import read_ratings
from factlight_server.sources.outlets.ratings import source_of

DAY = date(2026, 3, 1)
LISTS = {
    "mbfc.csv": """source,bias,factual_reporting
courier.example,neutral,high
split.example,neutral,high
split.example,right,mixed
blogspot.com,neutral,high
substack.com,neutral,high
facebook.com,neutral,high
weekly.example,left,high
spoof.example,left,low
edition.harrow-daily.org,neutral,high
www1.skerry.example,neutral,low
""",
    "cred1.csv": """domain,category,credibility_score
courier.example/blogs,unreliable,0.1
weekly.example/humor,satire,0.2
spoof.example,satire,0.2
rants.substack.com,conspiracy,0.1
veterans.example,mixed,0.15
fair.example,reliable,0.7
broken. com,fake,0.1
""",
    "perennial.csv": """name,status,wiki_url,urls
The Courier,"[""Generally reliable""]",x,"[""www.courier.example/masthead"", ""www.wikidata.org/wiki/q1#p856""]"
Wikipedia (The Signpost),"[""Generally unreliable""]",x,"[""www.wikipedia.org""]"
Shout TV,"[""Blacklisted"", ""Deprecated""]",x,"[""//shout.tv"", ""www.nasdaq.com/symbol/s"", ""youtube.com/c/shout""]"
""",
}


@pytest.fixture
def lists(tmp_path):
    for name, text in LISTS.items():
        (tmp_path / name).write_text(text)
    return [read_ratings(tmp_path / name, None, DAY)[0] for name in LISTS]


def rated(url, lists):
    return source_of(url, lambda hosts: [entry for entries in lists for entry in entries if entry.host in hosts])


@pytest.mark.parametrize(
    ("url", "rating"),
    [
        ("https://www.courier.example/story", "high"),
        ("https://courier.example/blogs/rant", "disputed"),
        ("https://courier.example/blogsmith", "high"),
        ("https://split.example/", "disputed"),
        ("https://veterans.example/", "low"),
        ("https://fair.example/", "medium"),
        ("https://en.wikipedia.org/wiki/A", "medium"),
        ("https://us.harrow-daily.org/", "high"),
        ("https://www.skerry.example/", "low"),
        ("https://weekly.example/Humor/piece", "satire"),
        ("https://weekly.example/humor/../news", "high"),
        ("https://spoof.example/", "satire"),
        ("https://anyone.blogspot.com/post", "unknown"),
        ("https://anyone.substack.com/p/post", "unknown"),
        ("https://rants.substack.com/p/post", "low"),
        ("https://m.facebook.com/anyone", "low"),
        ("https://live.shout.tv/", "low"),
        ("https://youtube.com/c/shout", "low"),
        ("https://youtube.com/watch", "unknown"),
        ("https://www.nasdaq.com/symbol/s", "unknown"),
        ("https://www.wikidata.org/wiki/q1", "unknown"),
        ("https://uk.reuters.com/a", "high"),
        ("https://web.archive.org/web/20210308053429mp_/https://www.reuters.com/a", "high"),
        ("https://archive.ph/2021.03.08-053429/https://www.reuters.com/a", "high"),
        ("https://www-reuters-com.cdn.ampproject.org/c/s/www.reuters.com/a", "high"),
        ("https://www.google.com/amp/s/www.reuters.com/a", "high"),
        ("https://reuters.com.news.example/a", "unknown"),
        ("https://reuters.com@news.example/a", "unknown"),
        ("https://news.example\\@reuters.com/a", "unknown"),
    ],
)
def test_an_address_gets_its_outlets_rating_whatever_the_order_of_imports(lists, url, rating):
    source, *others = (rated(url, order) for order in permutations(lists))
    assert ("satire" if source.satire else source.rating) == rating
    assert all(other == source for other in others)


def test_lists_that_disagree_are_all_named(lists):
    said = [(one.origin, one.rating, one.date) for one in rated("courier.example/blogs", lists).ratings]
    assert said == [("CRED-1", "low", DAY), ("MBFC", "high", DAY), ("Wikipedia's perennial sources", "high", DAY)]


def test_import_override_and_removal_reach_a_running_server(product, tmp_path):
    server = product.serve()

    def rating():
        return server.finish(title="A story", url="https://courier.example/a", depth="screen").source.rating

    assert rating() == "unknown"
    (tmp_path / "ours.csv").write_text(
        "Our list\nDomain;Rating\nhttps://www.Courier.example/;Very High\nx.example;so-so"
    )
    done = product.run("sources", "import", tmp_path / "ours.csv", "--date", "1 March 2026")
    assert "line 4: 'so-so' is no rating" in done.stderr and rating() == "high"
    assert "low by the operator" in product.run("sources", "override", "courier.example", "low").stdout
    assert rating() == "low"
    assert "high by ours, 2026-03-01" in product.run("sources", "override", "courier.example", "none").stdout
    product.run("sources", "remove", "ours")
    assert rating() == "unknown"


def test_a_failed_update_keeps_the_list_that_was_there(product):
    replies = {"/cred": LISTS["cred1.csv"], "/wiki": LISTS["perennial.csv"]}
    with Loopback(lambda asked: replies[asked.path]) as host:
        settings = {"offline": 0, "cred1_url": f"{host.url}/cred", "perennial_url": f"{host.url}/wiki"}
        assert product.run("sources", "update", **settings).returncode == 0
        before = product.run("sources", "list").stdout
        replies.update({"/cred": Reply(status=500), "/wiki": "<html>Moved</html>"})
        assert product.run("sources", "update", **settings).stderr.count("was not updated") == 2
    assert product.run("sources", "list").stdout == before and "CRED-1" in before
