"""Pages that are not the article, and the ways round to those that are."""

import gzip
import io
import zlib

import pytest
from matplotlib.figure import Figure
from support.loopback import Loopback, Reply
from support.product import example

from factlight_export.wording.dataset import lines_of
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.sources.pages.extract import extract_page
from factlight_server.sources.pages.fetch import MAX_PAGE_BYTES, fetch_page
from factlight_server.sources.pages.pdf import extract_pdf

STORY = "<p>The dam broke.</p>"
BANNER = "<div><p>We use cookies to personalise ads. By clicking Accept you agree.</p><button>Accept</button></div>"
MENU = '<nav><a href="/">Home</a> <a href="/news">News</a> <a href="/in">Sign in</a></nav>'


def page(title, text, beside=""):
    return f"<html><head><title>{title}</title></head><body>{MENU}<main><h1>{title}</h1><p>{text}</p></main>{beside}"


CONSENT = page(
    "Your privacy", "We and our partners use cookies to measure visits. Accept them, or manage your choices."
)


def pdf():
    figure, file = Figure(), io.BytesIO()
    figure.text(0.1, 0.9, "Dam will be raised\nThe board voted to raise the\ndam by 4 metres.")
    figure.savefig(file, format="pdf")
    return file.getvalue()


def answer(asked):
    has_cookie = asked.headers.get("Cookie") == "seen=1"
    return {
        "/story": STORY,
        "/consent": CONSENT,
        "/refresh": '<meta content="0; URL=\'/story\'" http-equiv="Refresh">',
        "/header": Reply("", headers={"Refresh": "1;url=/story"}),
        "/live": f'<meta http-equiv="refresh" content="300; url=/story">{STORY}',
        "/itself": f'<meta http-equiv="refresh" content="5; url=/itself">{STORY}',
        "/cookie": STORY if has_cookie else Reply(status=302, headers={"Location": "/cookie", "Set-Cookie": "seen=1"}),
        "/gzip": Reply(gzip.compress(STORY.encode()), headers={"Content-Encoding": "gzip"}),
        "/deflate": Reply(zlib.compress(STORY.encode()), headers={"Content-Encoding": "deflate"}),
        "/bomb": Reply(gzip.compress(b" " * (MAX_PAGE_BYTES + 1)), headers={"Content-Encoding": "gzip"}),
        "/ping": '<meta http-equiv="refresh" content="0; url=/pong">',
        "/pong": '<meta http-equiv="refresh" content="0; url=/ping">',
        "/ftp": '<meta http-equiv="refresh" content="0; url=ftp://127.0.0.1/story">',
    }[asked.path]


@pytest.mark.parametrize("name", ["walls", "more_walls"])
def test_most_walls_are_named_and_few_look_alikes_are_taken_for_one(name):
    rows = [line.split(" | ") for line in lines_of(f"held_out/{name}")]
    found = [(kind, extract_page(page(title, text)).wall) for kind, title, text in rows]
    assert sum(bool(wall) for kind, wall in found if kind == "article") <= 1
    named = [kind == wall for kind, wall in found if kind != "article"]
    assert sum(named) >= 0.9 * len(named)


@pytest.mark.parametrize(
    ("html", "wall"),
    [
        ("<html><head><title>Dam will be raised</title></head><body></body></html>", "empty"),
        (f"<html><body>{MENU}<footer>Copyright 2026 Argus</footer></body></html>", "empty"),
        ('<html><head><title>Argus</title></head><body><div id="app"></div><script src="a.js"></script>', "script"),
        ("<html><body><noscript>Turn on JavaScript.</noscript><div></div></body></html>", "script"),
        (page("Page not found", f"Sorry, we can't find that page. {example('council-budget')['text'] * 9}"), "missing"),
        (f"<html><body>{BANNER}</body></html>", "consent"),
        (page("Dam", "The dam will be raised.", '<div class="paywall">Subscribe to continue reading.</div>'), "pay"),
        (page("Dam to rise", "The board voted on Monday to raise the dam by four metres.", BANNER), ""),
        (
            page(
                "Budget",
                example("council-budget")["text"] + example("miracle-cure")["text"],
                f"{BANNER}<p>Subscribe to continue reading.</p>",
            ),
            "",
        ),
    ],
)
def test_what_stands_in_an_articles_place(html, wall):
    found = extract_page(html)
    assert (found.wall, bool(found.text)) == (wall, not wall)


def test_the_library_refuses_a_wall_and_says_why(tmp_path):
    (file := tmp_path / "saved.html").write_text(CONSENT)
    with pytest.raises(InvalidInput, match="consent wall"):
        list(library_entries(file, Account()))


@pytest.mark.parametrize("path", ["/refresh", "/header", "/cookie", "/gzip", "/deflate", "/live", "/itself"])
async def test_the_way_to_the_article_is_followed(path):
    with Loopback(answer) as site:
        address, html = await fetch_page(site.url + path, "Agent", allow_private=True)
    assert html.endswith(STORY)
    assert address == site.url + ("/story" if path in ("/refresh", "/header") else path)


@pytest.mark.parametrize(("path", "cause"), [("/bomb", "5 MB"), ("/ping", "redirects"), ("/ftp", "only http")])
async def test_the_limits_hold_on_that_way(path, cause):
    with Loopback(answer) as site, pytest.raises(InvalidInput, match=cause):
        await fetch_page(site.url + path, "Agent", allow_private=True)


async def test_a_cookie_stays_with_its_host():
    with Loopback(answer) as other:
        onward = {"Location": other.url.replace("127.0.0.1", "localhost") + "/story", "Set-Cookie": "seen=1"}
        with Loopback(lambda _: Reply(status=302, headers=onward)) as site:
            await fetch_page(site.url, "Agent", allow_private=True)
    assert [asked.headers.get("Cookie") for asked in other.asked] == [None]


def test_a_pdf_has_a_headline_and_whole_sentences():
    found = extract_pdf(pdf())
    assert (found.title, found.text) == ("Dam will be raised", "The board voted to raise the dam by 4 metres.\f")
    with pytest.raises(InvalidInput, match="damaged"):
        extract_pdf(b"%PDF")


def test_a_wall_ends_a_check_at_any_depth_and_a_pasted_link_to_a_pdf_is_read(product):
    client = product.serve("--no-jobs", offline=0, sources="none", fetch_private_addresses=1).client
    paper = Reply(pdf(), headers={"Content-Type": "application/pdf"})
    with Loopback(lambda asked: paper if asked.path == "/paper" else CONSENT) as site:
        for check in (client.check(url=site.url, depth="panel"), client.check(html=CONSENT, depth="evidence")):
            assert (check.status, check.verdict, check.claim) == ("done", "uncertain", None)
            assert check.screen.abstention.code == "not_an_article"
            assert "consent wall" in check.justification
        typed = f"Is this true? {site.url.removeprefix('http://')}/paper"
        assert client.check(kind="claim", title=typed, depth="screen").title == "Dam will be raised"
