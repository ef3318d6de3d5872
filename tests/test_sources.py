"""Each outside source against its fake."""

import json
import threading
import time
from datetime import date

import pytest
from support.fake_sources import CLAIM, DENIAL, KEY, SERVICES, SPANISH_CLAIM, SPANISH_DENIAL
from support.loopback import Reply

from factlight_server.errors import InvalidInput
from factlight_server.models.catalog import ENCODER
from factlight_server.models.catalog import NAMES as TAGGER
from factlight_server.models.session import TextModel
from factlight_server.settings import Settings, read_settings
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.sources.search.contact import valid_contact
from factlight_server.sources.search.limits import Limit
from factlight_server.sources.search.query import Query, foreign_query, query_for
from factlight_server.sources.search.web import Web
from factlight_server.sources.search.wikipedia import Wikipedia
from factlight_server.sources.search.wikipedia_choice import searches
from factlight_server.stages.evidence.cut.passages import cut
from factlight_server.store.database import open_database
from factlight_server.store.notes import Notes
from factlight_server.text.words import names

NAMES = [service.__name__ for service in SERVICES]
DAY = date(2026, 3, 4)


def query_of(claim):
    return Query(claim, names(claim), entities=names(claim))


@pytest.fixture
async def ask(sources):
    """Asks one source, through a `Web` that lasts for the test."""
    webs = {}

    async def asking(name, claim=CLAIM, *, refresh=False, language="en", **settings):
        web = webs.setdefault(name, Web(Settings(**sources.settings | {"sources": name} | settings)))
        search = await web.begin(refresh=refresh)
        if name == "google_vision":
            seen = await web.examine(search, claim.encode())
            return seen.pages, seen.entities, search
        found = await web.find(search, query_of(claim) if language == "en" else foreign_query(claim, language))
        return found.documents, found.triples, search

    yield asking
    for web in webs.values():
        await web.close()


@pytest.mark.parametrize(
    ("name", "text", "day"),
    [
        ("wikipedia", DENIAL, None),
        ("tavily", DENIAL, DAY),
        ("brave", DENIAL, DAY),
        ("searxng", DENIAL, DAY),
        ("google_fact_check", f"Claim: {CLAIM} Rating: False", DAY),
    ],
)
@pytest.mark.parametrize("claim", [CLAIM, f"{CLAIM} " * 40], ids=["short", "long"])
async def test_documents_come_as_plain_text_with_their_date(ask, name, text, day, claim):
    documents, _, search = await ask(name, claim)
    assert search.failures == {}
    assert [document.date for document in documents if text in document.text] == [day]


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("wikidata", [("inception", "1889"), ("owner", "Valley Council (from 1974-04)")]),
        ("dbpedia", [("description", "A road bridge.")]),
        ("google_graph", [("description", "A road bridge.")]),
    ],
)
async def test_graphs_give_triples(ask, name, facts):
    _, triples, _ = await ask(name)
    assert [(one.subject, one.relation, one.object) for one in triples] == [("Harrowmere Bridge", *f) for f in facts]


@pytest.mark.parametrize("name", NAMES)
async def test_nothing_found_is_no_failure(ask, sources, name):
    sources.empty = True
    documents, others, search = await ask(name)
    assert (documents, others, search.warnings) == ([], [], []) and sources.asked


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "reply",
    [Reply("<h1>Bad gateway</h1>", 502), Reply({"error": KEY}, 403), "<html>", b'{"results": [', []],
    ids=range(5),
)
async def test_a_broken_reply_is_a_warning_that_holds_no_key(ask, sources, name, reply):
    sources.fault = lambda _: reply
    *_, search = await ask(name)
    assert list(search.failures) == [name] and KEY not in search.warnings[0].message


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("wikipedia", {"error": {"code": "maxlag", "info": "Waiting."}}),
        ("wikidata", {"error": {"code": "maxlag", "info": "Waiting."}}),
        ("searxng", {"results": [], "unresponsive_engines": [["engine", "timeout"]]}),
        ("google_vision", {"responses": [{"error": {"code": 3, "message": "bad image"}}]}),
    ],
)
async def test_an_error_sent_with_status_200_is_a_failure_and_is_not_cached(ask, sources, name, reply):
    sources.fault = lambda _: reply
    assert (await ask(name))[2].failures
    sources.reset()
    assert not (await ask(name))[2].failures


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        *[(name, Reply(status=429, headers={"Retry-After": "39"})) for name in NAMES],
        ("tavily", Reply({"error": {"code": "limit", "retry_after_seconds": 60}}, 429)),
        ("brave", Reply(status=429, headers={"X-RateLimit-Reset": "60, 99999"})),
    ],
)
async def test_a_throttled_source_is_left_alone_for_as_long_as_it_asks(ask, sources, name, reply):
    sources.fault = lambda _: reply
    for claim in (CLAIM, "The Skerry Ferry sank."):
        assert "is limiting requests" in (await ask(name, claim))[2].warnings[0].message
    assert len(sources.asked) == 1


async def test_a_short_pause_is_waited_out_and_the_answer_is_cached(ask, sources):
    times = []
    sources.fault = lambda _: (
        times.append(time.monotonic()) or (Reply(status=429, headers={"Retry-After": "1"}) if len(times) == 1 else None)
    )
    for _ in range(2):
        assert (await ask("tavily"))[0]
    assert len(times) == 2 and times[1] - times[0] >= 1


async def test_wikimedias_allowance_depends_on_a_contact_and_is_shared(ask, sources):
    sources.fault = lambda _: {}
    for number in range(8):
        *_, search = await ask("wikipedia,wikidata", f"The Bridge Number{number} fell.", contact=None)
    assert len(sources.asked) == 10 and search.failures.keys() == {"wikipedia", "wikidata"}
    await ask("wikipedia")
    assert "(operator@factlight.example)" in sources.services["wikipedia"].asked[-1].headers["User-Agent"]


async def test_sources_that_hang_are_named_and_the_others_results_are_kept(ask, sources):
    release = threading.Event()
    sources.fault = lambda asked: None if asked.method == "POST" else release.wait(60) and {}
    documents, _, search = await ask("tavily,brave,wikipedia", search_seconds=2)
    release.set()
    assert [document.origin for document in documents] == ["tavily"]
    assert "Brave Search did not answer in time; Wikipedia did not answer in time" in search.warnings[0].message


async def test_a_results_page_gives_passages_a_date_and_its_fact_check_but_not_its_own_address(ask, sources):
    review = {"@type": ["ClaimReview"], "claimReviewed": CLAIM, "reviewRating": {"alternateName": "False"}}
    body = "Engineers walked the whole length of the bridge on Wednesday and found nothing amiss with it. " * 4
    sources.page = f"""<html><head><link rel="canonical" href="https://www.reuters.com/story">
    <meta property="article:published_time" content="2026-03-02T09:00:00Z">
    <script type="application/ld+json">{json.dumps({"@graph": [review]})}</script></head>
    <body><article><p>{body}</p></article></body></html>"""
    (page, rated), _, _ = await ask("tavily")
    assert (page.url, page.date) == (f"{sources.site.url}/story", date(2026, 3, 2))
    assert DENIAL in page.text and "found nothing amiss" in page.text
    assert rated.review[:2] == (CLAIM, "False")


async def test_a_result_at_a_private_address_is_not_fetched(ask, sources):
    (document,), _, _ = await ask("tavily", fetch_private_addresses=False)
    assert document.text == DENIAL and sources.site.asked == []


def test_which_sources_are_on():
    assert read_settings({"FACTLIGHT_BRAVE_KEY": "k"}).source_names == ["wikipedia", "wikidata", "tavily", "brave"]
    assert read_settings({"FACTLIGHT_BRAVE_KEY": "k", "FACTLIGHT_OFFLINE": "1"}).source_names == []
    assert read_settings({"FACTLIGHT_SOURCES": "DBpedia, wikipedia"}).source_names == ["dbpedia", "wikipedia"]
    with pytest.raises(InvalidInput, match="needs FACTLIGHT_SEARXNG_URL"):
        read_settings({"FACTLIGHT_SOURCES": "searxng"})


def test_names_in_a_claim():
    claim = "Yesterday in March, President Ada Quill said the Bank of Skerry left Harrowmere."
    assert names(claim) == ["Ada Quill", "Bank of Skerry", "Harrowmere", "Yesterday"]


@pytest.mark.parametrize(
    ("name", "reply", "remedy"),
    [
        ("wikipedia", None, "factlight sources contact"),
        ("wikidata", None, "factlight sources contact"),
        ("tavily", Reply({"error": {"code": "daily_cap_reached", "retry_after_seconds": 9000}}, 429), "TAVILY_KEY"),
        ("searxng", Reply(status=403), "search.formats"),
        ("brave", Reply(status=500), "FACTLIGHT_BRAVE_URL"),
    ],
)
async def test_a_warning_holds_its_remedy(ask, sources, name, reply, remedy):
    sources.fault = lambda _: reply
    assert remedy in (await ask(name, contact=None))[2].warnings[0].message


async def test_a_refresh_asks_the_source_and_the_site_again(ask, sources):
    sources.page = f"<html><body><article><p>{DENIAL * 5}</p></article></body></html>"
    for refresh, asked in ((False, 2), (False, 2), (True, 4)):
        await ask("tavily", refresh=refresh)
        assert len(sources.asked) == asked
    assert "(operator@factlight.example)" in sources.site.asked[0].headers["User-Agent"]


async def test_brave_is_asked_once_a_second(ask, sources):
    times = []
    sources.fault = lambda asked: times.append(time.monotonic())
    for claim in (CLAIM, "The Skerry Ferry sank."):
        await ask("brave", claim)
    assert times[1] - times[0] >= 1


def test_processes_share_a_limit_and_a_pause(tmp_path):
    first, second = (Limit(Notes(open_database(tmp_path)), "wiki", calls=2, per_seconds=60) for _ in range(2))
    assert [limit.book(patience=5) for limit in (first, second, first)] == [0, 0, None]
    with_key = Limit(Notes(open_database(tmp_path)), "wiki key", calls=2, per_seconds=60)
    assert with_key.book(patience=5) == 0
    first.pause(500)
    assert second.book(patience=100) is None


@pytest.mark.parametrize("typed", ["ada", "a@b", "a@b.example\r\nX: y", "javascript:alert(1)", "a@b.example) (c"])
def test_a_contact_is_an_address(typed):
    assert valid_contact(" www.desk.example/about ") == "https://www.desk.example/about"
    with pytest.raises(InvalidInput, match="e-mail address"):
        valid_contact(typed)


@pytest.mark.parametrize(
    ("claim", "wanted", "unwanted"),
    [
        ("Eating carrots dramatically improves night vision according to scientists", "carrots", "dramatically"),
        ("New York has more bridges than any other city", "new york", "york"),
    ],
)
def test_wikipedia_is_searched_by_the_claims_subject(built, claim, wanted, unwanted):
    asked = searches(query_for(claim, TextModel(built(ENCODER)), TextModel(built(TAGGER))))
    assert wanted in asked[0] and wanted in asked and unwanted not in asked


async def test_wikipedias_best_articles_are_read_whole_with_their_tables(ask, sources):
    (bridge, town), _, _ = await ask("wikipedia")
    assert (bridge.text, town.text) == (f"Length: 412 m\n\n## History\n\n{DENIAL}", "A town.")


async def test_an_article_without_html_is_read_from_its_extract(ask, sources):
    sources.fault = lambda asked: {"error": {"code": "nosuchpageid"}} if asked.query["action"] == "parse" else None
    (bridge, _), _, _ = await ask("wikipedia")
    assert DENIAL in bridge.text


@pytest.fixture
def editions(sources):
    return {"wikipedia_url": sources.settings["wikipedia_url"] + "/{language}"}


async def test_wikipedia_is_read_in_the_claims_language_and_in_english(ask, editions):
    documents, _, search = await ask("wikipedia", SPANISH_CLAIM, language="es", **editions)
    assert [one.text for one in documents] == [SPANISH_DENIAL, f"Length: 412 m\n\n## History\n\n{DENIAL}", "Un pueblo."]
    assert search.failures == {}


@pytest.mark.parametrize(("reply", "failures"), [({"batchcomplete": True}, []), (Reply(status=500), ["wikipedia"])])
async def test_english_wikipedia_is_asked_for_the_names_if_the_other_gives_nothing(
    ask, sources, editions, reply, failures
):
    sources.fault = lambda asked: reply if asked.path.startswith("/es/") else None
    documents, _, search = await ask("wikipedia", SPANISH_CLAIM, language="es", **editions)
    assert DENIAL in documents[0].text and list(search.failures) == failures


@pytest.mark.parametrize(("claim", "language"), [(CLAIM, "en"), (SPANISH_CLAIM, "es")])
async def test_an_operators_own_wikipedia_is_asked_as_one_edition(ask, sources, claim, language):
    documents, _, _ = await ask("wikipedia", claim, language=language)
    assert any(DENIAL in one.text for one in documents)
    assert {(one.path, one.query["prop"]) for one in sources.asked} == {
        ("/w/api.php", "extracts|info"),
        ("/w/api.php", "text"),
    }


@pytest.mark.parametrize(
    ("url", "language", "address"),
    [
        ("https://en.wikipedia.org", "hi", "https://hi.wikipedia.org"),
        ("https://en.wikipedia.org", "other.example/", "https://en.wikipedia.org"),
        ("https://de.wikipedia.org", "hi", "https://de.wikipedia.org"),
        ("https://{language}.wiki.example", "en", "https://en.wiki.example"),
    ],
)
def test_only_a_listed_language_goes_into_an_address(url, language, address):
    assert Wikipedia(None, url, None).address(language) == f"{address}/w/api.php"


@pytest.mark.parametrize(
    ("claim", "language", "first", "entities"),
    [
        (
            "La Torre Eiffel se vendió a Estados Unidos.",
            "es",
            "torre eiffel estados unidos vendió",
            ["Torre Eiffel", "Estados Unidos"],
        ),
        ("Die Regierung hat Angela Merkel verhaftet.", "de", "angela merkel regierung verhaftet", ["Angela Merkel"]),
        ("ताजमहल को सरकार ने बेच दिया।", "hi", "ताजमहल सरकार बेच", []),
        ("Sel dün İstanbul'u vurdu.", "tr", "İstanbul sel dün", ["İstanbul"]),
        ("长城倒塌", "zh", "长城 城倒 倒塌", []),
        ('puente insource:/x/ NOT "roto" https://t.example/a', "es", "not puente", ["NOT"]),
    ],
)
def test_a_foreign_claim_is_searched_by_whole_words_and_no_operator_of_its_own(claim, language, first, entities):
    query = foreign_query(claim, language)
    assert searches(query)[0] == first and " OR " in searches(query)[1] and query.entities == entities
    assert not set("".join(searches(query))) & set(':/"')


@pytest.mark.parametrize(
    ("name", "field", "language", "sent"),
    [
        ("google_fact_check", "languageCode", "es", "es"),
        ("google_fact_check", "languageCode", "en", "en"),
        ("searxng", "language", "es", "es"),
        ("wikidata", "language", "es", "es"),
        ("google_graph", "languages", "es", "es"),
        ("brave", "search_lang", "pt", "pt-br"),
        ("brave", "search_lang", "sw", None),
        ("brave", "search_lang", "en", None),
    ],
)
async def test_a_source_is_told_the_claims_language(ask, sources, name, field, language, sent):
    await ask(name, SPANISH_CLAIM, language=language)
    assert sources.services[name].asked[0].query.get(field) == sent


def test_each_row_of_a_table_can_be_read_alone():
    table = """<table class="wikitable"><caption>Winners</caption><tr><th>Year</th><th>Crew</th></tr>
    <tr><td rowspan="2">1990</td><td>Skerry</td></tr><tr><td>Marden<br>Quill</td></tr></table>
    <div class="navbox"><ul><li>Other races</li></ul></div>"""
    rows = [one.cell.words for one in cut(article_text(table), "en") if one.cell]
    assert rows == ["Year: 1990. Crew: Skerry.", "Year: 1990. Crew: Marden; Quill."]
