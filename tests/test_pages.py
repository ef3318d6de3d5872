import os
import time

import pytest
from support.databases import free_port
from support.loopback import Loopback, Reply
from support.product import example

from factlight_server.errors import InvalidInput
from factlight_server.sources.pages.extract import extract_page
from factlight_server.sources.pages.extractor import Extractor
from factlight_server.sources.pages.fetch import MAX_PAGE_BYTES, fetch_page, is_public

REPLIES = {
    "/story": "<p>Hello</p>",
    "/moved": Reply(status=301, headers={"Location": "/story"}),
    "/loop": Reply(status=302, headers={"Location": "/loop"}),
    "/to-file": Reply(status=302, headers={"Location": "file:///story"}),
    "/header": Reply("<p>Привет</p>".encode("cp1251"), headers={"Content-Type": "text/html; charset=windows-1251"}),
    "/meta": Reply('<meta charset="koi8-r"><p>Привет</p>'.encode("koi8-r"), headers={"Content-Type": "text/html"}),
    "/cut": "<p>Hello</p><META",
    "/gone": Reply(status=404),
    "/huge": b"x" * (MAX_PAGE_BYTES + 1),
    "/song": Reply(b"ID3", headers={"Content-Type": "audio/mpeg"}),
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
        await fetch_page(f"{site.url}/story".replace("127.0.0.1", "localhost"), "Agent", allow_private=False)
    assert site.asked == []


async def test_a_page_that_breaks_off_in_a_tag_is_read(site):
    assert (await fetch_page(f"{site.url}/cut", "Agent", allow_private=True))[1] == "<p>Hello</p>"


async def test_redirects_are_followed(site):
    assert await fetch_page(f"{site.url}/moved", "Agent", allow_private=True) == (f"{site.url}/story", "<p>Hello</p>")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/loop", "redirects"), ("/to-file", "only http"), ("/gone", "404"), ("/huge", "5 MB"), ("/song", "audio")],
)
async def test_a_failed_fetch_names_its_cause(site, path, cause):
    with pytest.raises(InvalidInput, match=cause):
        await fetch_page(site.url + path, "Agent", allow_private=True)


async def test_a_site_that_is_down_or_misspelt_is_told_of_in_plain_words():
    causes = {
        f"http://127.0.0.1:{free_port()}/": "the site cannot be reached",
        "http://127.0.0.1:port/": "not a valid web address",
    }
    for url, cause in causes.items():
        with pytest.raises(InvalidInput, match=f"{cause}. Send its text"):
            await fetch_page(url, "Agent", allow_private=True)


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


@pytest.mark.parametrize("path", ["/header", "/meta"])
async def test_a_page_is_decoded_by_its_declared_charset(site, path):
    assert "<p>Привет</p>" in (await fetch_page(site.url + path, "Agent", allow_private=True))[1]


async def test_a_page_of_countless_elements_is_refused():
    with pytest.raises(InvalidInput, match="40,000 elements"):
        await Extractor().run(extract_page, f"<html><body><p>{'<b>ab</b> c ' * 100_000}</p></body></html>")


async def test_an_extraction_that_hangs_or_dies_is_an_error_and_the_next_one_works():
    with pytest.raises(InvalidInput, match=r"could not be read in 0\.2 s"):
        await Extractor(seconds=0.2).run(time.sleep, 600)
    with pytest.raises(InvalidInput, match="could not be read"):
        await Extractor().run(os._exit, 1)
    assert await Extractor().run(str.upper, "a") == "A"


def test_a_link_is_fetched_for_each_check_and_reused_only_while_its_page_is_the_same(product):
    def page(name):
        story = example(name)
        return f"<html><body><article><h1>{story['title']}</h1><p>{story['text']}</p></article></body></html>"

    pages = [page("council-budget")]
    server = product.serve("--no-jobs", offline=0, sources="none", fetch_private_addresses=1)
    with Loopback(lambda _: pages[-1]) as site:
        first = server.client.check(url=site.url, depth="screen")
        assert server.client.check(url=site.url, depth="screen", background=True).id == first.id
        pages.append(page("miracle-cure"))
        again = server.http.post(f"/v1/checks/{first.id}/recheck", json={"private": False}).json()
        assert (first.verdict, again["verdict"]) == ("real", "fake")
        assert server.client.check(url=site.url, depth="screen").id == again["id"]
        pages.append(page("council-budget"))
        assert server.client.check(url=site.url, depth="screen").id == first.id
