import pytest
from support.loopback import Loopback, Reply
from support.product import example

from factlight_server.errors import InvalidInput
from factlight_server.pages.extract import extract_page
from factlight_server.pages.fetch import MAX_PAGE_BYTES, fetch_page, is_public

REPLIES = {
    "/story": "<p>Hello</p>",
    "/moved": Reply(status=301, headers={"Location": "/story"}),
    "/loop": Reply(status=302, headers={"Location": "/loop"}),
    "/to-file": Reply(status=302, headers={"Location": "file:///story"}),
    "/gone": Reply(status=404),
    "/huge": b"x" * (MAX_PAGE_BYTES + 1),
    "/paper": Reply(b"%PDF", headers={"Content-Type": "application/pdf"}),
}


@pytest.fixture
def site():
    with Loopback(lambda asked: REPLIES[asked.path]) as running:
        yield running


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fe80::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


def test_a_public_address():
    assert is_public("93.184.216.34")


async def test_a_private_address_is_refused_before_any_request(site):
    with pytest.raises(InvalidInput, match="private address"):
        await fetch_page(f"{site.url}/story".replace("127.0.0.1", "localhost"), allow_private=False)
    assert site.asked == []


async def test_redirects_are_followed(site):
    assert await fetch_page(f"{site.url}/moved", allow_private=True) == (f"{site.url}/story", b"<p>Hello</p>")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/loop", "redirects"), ("/to-file", "only http"), ("/gone", "404"), ("/huge", "5 MB"), ("/paper", "pdf")],
)
async def test_a_failed_fetch_names_its_cause(site, path, cause):
    with pytest.raises(InvalidInput, match=cause):
        await fetch_page(site.url + path, allow_private=True)


def test_a_front_page_is_a_listing_and_an_article_is_not():
    teasers = "".join(
        f'<div><h2><a href="/{number}">Story number {number} makes the news today</a></h2>'
        f"<p>A few words about story {number}, to tempt the reader to click on it.</p></div>"
        for number in range(12)
    )
    assert extract_page(f"<html><body><main>{teasers}</main></body></html>").is_listing
    article = "".join(f"<p>{paragraph}</p>" for paragraph in example("council-budget")["text"].split("\n\n"))
    assert not extract_page(
        f"<html><body><article>{article}</article><aside>{teasers}</aside></body></html>"
    ).is_listing
