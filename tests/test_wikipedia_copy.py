"""Wikipedia on the operator's own disk, and fact-checkers' own feeds."""

import hashlib
import json
import shutil
import time
from datetime import date

import pytest
from support.kiwix import paragraphs, write_zim
from support.loopback import Loopback, Reply
from support.product import Product, eventually
from support.reviews import FERRY, TAX, feed, review

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.service import wikipedia_copy
from factlight_server.settings import Settings
from factlight_server.sources.search.kiwix import Kiwix
from factlight_server.sources.search.query import foreign_query

INFOBOX = """<table class="infobox"><tr><th colspan=2>Velmoria</th></tr><tr><th colspan=2>Population</th></tr>
<tr><th>• Total</th><td>412,000</td></tr></table>"""
LEAD = "Velmoria is a country in the north. Its capital is Lunda. Its president is Ada Quill."
ARTICLES = [
    ("Velmoria", INFOBOX + paragraphs(LEAD)),
    ("Skerry Bridge", paragraphs("The Skerry Bridge opened in 1921. It has never been closed to traffic.")),
    ("Heather", paragraphs("Heather is a low shrub that grows on acid moorland.")),
]


def copy_of(path, **options):
    return write_zim(path, ARTICLES, redirects=[("Northland", "Velmoria")], **options)


@pytest.fixture(scope="module")
def zim(tmp_path_factory):
    return copy_of(tmp_path_factory.mktemp("zim") / "wikipedia.zim")


@pytest.fixture(scope="module")
def stocked(models, zim):
    with Product(zim.parent / "home", models) as product:
        assert product.run("library", "add", zim).returncode == 0
        yield product.serve()


@pytest.mark.parametrize(
    ("claim", "title"),
    [
        ("Northland sells zebras.", "Velmoria"),
        ("the skerry bridge was designed by penguins", "Skerry Bridge"),
        ("A tall shrub grows on chalky moorland.", "Heather"),
    ],
)
def test_an_article_is_found_though_some_words_of_the_claim_are_wrong(zim, claim, title):
    assert Kiwix(zim).find(foreign_query(claim, "en"))[0].title == title


def checked(server, claim, **fields):
    return server.finish(kind="claim", title=claim, depth="evidence", private=True, **fields)


@pytest.mark.parametrize(
    ("claim", "made_on", "verdict"),
    [
        ("Velmoria has a population of 412,000.", None, "real"),
        ("The Skerry Bridge opened in 1931.", "2026-12-01", "fake"),
        ("The president of Velmoria is Bruno Keel.", "2026-03-01", "fake"),
        ("The president of Velmoria is Bruno Keel.", "2026-12-01", "uncertain"),
        ("The Skerry Bridge was closed to traffic in November 2026.", None, "uncertain"),
        ("The Skerry Bridge was closed to traffic yesterday.", None, "uncertain"),
    ],
)
def test_a_copy_settles_claims_but_contradicts_nothing_later_than_itself(stocked, claim, made_on, verdict):
    assert checked(stocked, claim, made_on=made_on).verdict == verdict


def test_a_citation_has_the_live_address_the_credit_and_the_stored_passage(stocked):
    check = checked(stocked, "Lunda is the capital of Velmoria.")
    (cited,), credit = check.citations, "Wikipedia, copy of 2026-06-01, CC BY-SA"
    assert (cited.url, cited.credit, check.searched) == ("https://en.wikipedia.org/wiki/Velmoria", credit, [credit])
    assert LEAD in check.evidence.items[0].stored_passage


def test_a_file_that_is_moved_or_broken_is_named_and_can_be_added_again(product, zim, tmp_path):
    product.run("library", "add", file := shutil.copy(zim, tmp_path / "w.zim"))
    (tmp_path / "new").mkdir()
    moved = file.rename(tmp_path / "new" / "w.zim")
    assert "is not there" in product.run("library", "list").stderr
    (check,) = product.json_lines("check", "--depth=evidence", "Lunda is the capital of Velmoria.")
    assert "w.zim: is not there" in check["warnings"][-1]["message"] and str(tmp_path) not in json.dumps(check)
    product.run("library", "add", moved)
    assert product.run("library", "list").stdout.count("w.zim") == 1
    moved.write_bytes(moved.read_bytes()[:3000])
    assert "is damaged" in product.run("library", "list").stderr
    assert product.run("library", "remove", moved).returncode == 0 and moved.exists()
    assert "no index" in product.run("library", "add", copy_of(tmp_path / "plain.zim", indexed=False)).stderr


class Catalogue(Loopback):
    def __init__(self):
        super().__init__(self._answer)
        self.address, self.cut_at, self.hash = f"{self.url}/catalog/v2/entries", None, None

    def publish(self, month, file):
        self.name, self.body = f"/zim/wikipedia_en_top_mini_{month}.zim", file.read_bytes()

    def _answer(self, asked):
        if asked.path == "/catalog/v2/entries":
            entry = "<entry><name>wikipedia_en_top</name><flavour>{}</flavour><tags>wikipedia;_ftindex:{}</tags>"
            link = f'<link href="{self.name}.meta4" length="{len(self.body)}"/></entry>'
            entries = entry.format("mini", "yes") + link + entry.format("nopic", "no") + link
            return Reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>')
        if asked.path == f"{self.name}.sha256":
            return Reply(f"{self.hash or hashlib.sha256(self.body).hexdigest()}  file.zim")
        start, size = int((asked.headers["Range"] or "bytes=0-")[6:-1]), len(self.body)
        rest = {"Content-Range": f"bytes {start}-{size - 1}/{size}"} if start else {}
        return Reply(self.body[start : self.cut_at], 206 if start else 200, {"Content-Length": size - start} | rest)


@pytest.fixture
def catalogue(zim):
    with Catalogue() as running:
        running.publish("2026-06", zim)
        yield running


def test_a_download_resumes_is_checked_and_replaces_the_older_copy_only_when_whole(product, catalogue, tmp_path):
    def fetch(*options):
        return product.run("library", "wikipedia", *options, kiwix_url=catalogue.address)

    def held():
        return product.run("library", "list").stdout, [one.name for one in product.home.glob("wikipedia/*/*")]

    assert "It has: top_mini" in fetch("--size", "top_nopic").stderr
    catalogue.cut_at = 1000
    assert "could not be fetched" in fetch().stderr
    catalogue.cut_at = None
    assert fetch().returncode == 0 and catalogue.asked[-1].headers["Range"] == "bytes=1000-"
    first = held()
    assert "copy of 2026-06-01" in first[0]

    catalogue.publish("2026-09", copy_of(tmp_path / "newer.zim", date="2026-09-01"))
    catalogue.hash = "0" * 64
    assert "not what Kiwix published" in fetch().stderr and held() == first
    catalogue.hash = None
    assert fetch().returncode == 0
    assert "copy of 2026-09-01" in held()[0] and held()[1] == ["wikipedia_en_top_mini_2026-09.zim"]
    assert product.run("library", "remove", "wikipedia:en").returncode == 0 and held()[1] == []


def test_nothing_is_downloaded_to_a_disk_without_room(catalogue, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: shutil._ntuple_diskusage(0, 0, 10**8))
    settings = Settings(home=tmp_path, kiwix_url=catalogue.address)
    with pytest.raises(InvalidInput, match=r"has 0\.1 GB free"):
        wikipedia_copy.fetch_copy("wikipedia:en", "top_mini", settings, None, print)
    assert len(catalogue.asked) == 1


def test_a_server_downloads_only_when_the_operator_asks(product, catalogue):
    client = product.serve(kiwix_url=catalogue.address, feed_hours=0.0001).client
    assert (client.setup().wikipedia.state, catalogue.asked) == ("offered", [])
    client.library_wikipedia("en", "top_mini")
    eventually(lambda: client.setup().wikipedia.state == "current")
    assert client.library_search("Lunda is the capital of Velmoria.")[0].title == "Velmoria"


def test_a_fact_checkers_feed_is_read_page_by_page_as_its_robots_file_allows(product):
    listed, times = ["ferry", "hidden/bees"], {}

    def answer(asked):
        times[asked.path] = time.monotonic()
        if asked.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /hidden/\nCrawl-delay: 1.5\n")
        if asked.path == "/feed/":
            links = [*(f"{site.url}/{name}" for name in listed), "https://elsewhere.example/page"]
            items = "".join(f"<item><link>{link}</link></item>" for link in links)
            return Reply(f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>')
        markup = json.dumps(review({"/ferry": FERRY, "/tax": TAX}.get(asked.path, "Bees can count."), "False", ""))
        return f'<html><script type="application/ld+json">{markup}</script><p>We looked into it.</p></html>'

    with Loopback(answer) as site:
        assert product.run("library", "update", f"{site.url}/feed/").returncode == 0
        listed[:] = ["tax", "bees"]
        assert "added: 2" in product.run("library", "update").stdout
    assert "/hidden/bees" not in times and times["/bees"] - times["/tax"] >= 1.5
    checks = product.json_lines("check", "--depth=screen", FERRY, TAX)
    assert [check["fact_checks"][0]["url"] for check in checks] == [f"{site.url}/ferry", f"{site.url}/tax"]
    assert "removed: 3" in product.run("library", "remove", f"{site.url}/feed/").stdout


def test_a_feeds_address_and_date_may_stand_on_the_wrapper(tmp_path):
    bare = {key: value for key, value in review(FERRY, "False", "").items() if key not in ("url", "datePublished")}
    wrapped = feed(bare)
    wrapped["dataFeedElement"][0] |= {"url": "https://fullfact.org/ferry", "dateCreated": "2026-03-04T00:00:00+00:00"}
    (tmp_path / "feed.json").write_text(json.dumps(wrapped))
    (entry,) = library_entries(tmp_path / "feed.json", Account())
    assert (entry.document.url, entry.document.date) == ("https://fullfact.org/ferry", date(2026, 3, 4))
