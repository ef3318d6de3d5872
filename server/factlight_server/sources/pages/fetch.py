"""Fetches a page on a caller's behalf, without letting the caller reach the server's own network."""

import asyncio
import ipaddress
import socket
import zlib
from contextlib import suppress
from functools import cache

import httpx
from w3lib.encoding import html_to_unicode
from w3lib.html import get_meta_refresh

from factlight_server.errors import InvalidInput

MAX_PAGE_BYTES = 5_000_000
_MAX_REDIRECTS = 8
_DEADLINE_SECONDS = 15
# A slower refresh only keeps a page up to date.
_MAX_REFRESH_SECONDS = 10
_HEAD_CHARS = 8000
_GZIP = b"\x1f\x8b"
_HEADERS = {"Accept": "text/html, application/pdf;q=0.9", "Accept-Encoding": "identity"}
_MEANINGS = {
    401: " (it wants you to sign in)",
    402: " (it wants payment)",
    403: " (it turns programs away, or wants you to sign in)",
    404: " (there is no such page)",
    429: " (it limits programs)",
}
FAILURES = (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, OverflowError, InvalidInput)
_CAUSES: list[tuple[tuple[type[Exception], ...], str]] = [
    ((TimeoutError, httpx.TimeoutException), "no answer in time"),
    ((socket.gaierror,), "no site of that name was found"),
    ((httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError, OverflowError), "it is not a valid web address"),
    ((httpx.ConnectError, ConnectionRefusedError), "the site cannot be reached"),
    ((httpx.TooManyRedirects,), "it redirects without end"),
]
# Reading the certificates is what makes a client slow to build.
_tls = cache(httpx.create_ssl_context)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


async def fetch_page(url: str, agent: str, *, allow_private: bool) -> tuple[str, str | bytes]:
    """The address after redirects, and the page's HTML or a PDF's bytes. Cookies last for this one fetch."""
    try:
        async with asyncio.timeout(_DEADLINE_SECONDS), await unshared_client() as http:
            target, cookies = httpx.URL(url), httpx.Cookies()
            for _ in range(_MAX_REDIRECTS + 1):
                cookie = httpx.Request("GET", target, cookies=cookies).headers.get("Cookie")
                headers = _HEADERS | {"User-Agent": agent} | ({"Cookie": cookie} if cookie else {})
                request, had = await pinned_request(target, headers, allow_private=allow_private), _names(cookies)
                response = await http.send(request, stream=True)
                try:
                    # Cookies belong to the host's name, and the request went to its address.
                    response.request = httpx.Request("GET", target)
                    cookies.extract_cookies(response)
                    if response.has_redirect_location:
                        target = target.join(response.headers["Location"])
                        continue
                    content = await _read(response)
                    onward = await asyncio.to_thread(_refreshes_to, response, content)
                    if onward is None or (onward == target and _names(cookies) == had):
                        return str(target), content
                    target = onward
                finally:
                    await response.aclose()
            raise InvalidInput(f"it redirects more than {_MAX_REDIRECTS} times")
    except FAILURES as error:
        raise InvalidInput(
            f"The page could not be fetched: {plain_cause(error)}. Send its text or HTML instead."
        ) from error


def plain_cause(error: Exception) -> str:
    """In place of a library's own words, which mean nothing to a reader."""
    if isinstance(error, InvalidInput):
        return str(error)
    if isinstance(error, httpx.ConnectError) and "SSL" in str(error):
        return "the site's certificate or encryption is not valid"
    return next((words for kinds, words in _CAUSES if isinstance(error, kinds)), "the site broke off its answer")


async def unshared_client() -> httpx.AsyncClient:
    """A shared one would pool by address, and so use one site's connection for another."""
    return httpx.AsyncClient(verify=await asyncio.to_thread(_tls, trust_env=False), trust_env=False, timeout=None)


async def pinned_request(
    url: httpx.URL, headers: dict[str, str], body: bytes | None = None, *, allow_private: bool
) -> httpx.Request:
    """Connects to the very address that was vetted, so that a second DNS answer cannot swap it."""
    if url.scheme not in ("http", "https") or not url.host:
        raise InvalidInput("only http and https addresses are fetched")
    host = url.raw_host.decode()
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)]
    if not allow_private and not all(map(is_public, addresses)):
        raise InvalidInput(f"{url.host} is a private address (see FACTLIGHT_FETCH_PRIVATE_ADDRESSES)")
    return httpx.Request(
        "GET" if body is None else "POST",
        url.copy_with(host=addresses[0]),
        headers=headers | {"Host": url.netloc.decode()},
        content=body,
        extensions={"sni_hostname": host},
    )


def _names(cookies: httpx.Cookies) -> set[tuple[str, str]]:
    return {(cookie.domain, cookie.name) for cookie in cookies.jar}


def _refreshes_to(response: httpx.Response, content: str | bytes) -> httpx.URL | None:
    if isinstance(content, bytes):
        return None
    header = response.headers.get("Refresh", "").replace('"', "")
    head = f'<meta http-equiv="refresh" content="{header}">' * bool(header) + content[:_HEAD_CHARS]
    # A link shortener's whole page is a refresh in `noscript`. In an article, that leads to "turn on JavaScript".
    ignored = ("script",) if len(content) < _HEAD_CHARS / 8 else ("script", "noscript")
    try:
        seconds, address = get_meta_refresh(head, str(response.url), ignore_tags=ignored)
    except ValueError:
        return None
    return httpx.URL(address).copy_with(fragment=None) if address and (seconds or 0) <= _MAX_REFRESH_SECONDS else None


async def _read(response: httpx.Response) -> str | bytes:
    if not response.is_success:
        raise InvalidInput(f"the site answered {response.status_code}{_MEANINGS.get(response.status_code, '')}")
    content_type = response.headers.get("Content-Type", "text/html").lower()
    not_a_page = InvalidInput(f"it is {content_type}, not a web page or a PDF")
    if not any(kind in content_type for kind in ("html", "pdf", "octet-stream")):
        raise not_a_page
    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        _check_size(received)
    body = await asyncio.to_thread(_unpacked, bytes(received), response.headers.get("Content-Encoding", "").lower())
    if body.lstrip().startswith(b"%PDF") or "pdf" in content_type:
        return body
    if "html" not in content_type:
        raise not_a_page
    # w3lib panics at bytes that end in "<meta".
    body = body[:-5] if body[-5:].lower() == b"<meta" else body
    _, html = await asyncio.to_thread(html_to_unicode, content_type, body)
    return html


def _unpacked(body: bytes, encoding: str) -> bytes:
    """Some sites compress though asked not to. httpx would unpack without a limit."""
    if not body.startswith(_GZIP) and encoding != "deflate":
        if encoding in ("br", "zstd", "compress"):
            raise InvalidInput(f"the site sent it compressed with {encoding} although asked not to")
        return body
    # With a gzip or zlib header, then with none.
    for window in (32 + zlib.MAX_WBITS, -zlib.MAX_WBITS):
        with suppress(zlib.error):
            _check_size(unpacked := zlib.decompressobj(window).decompress(body, MAX_PAGE_BYTES + 1))
            return unpacked
    raise InvalidInput("its compressed data is damaged")


def _check_size(body: bytes | bytearray) -> None:
    if len(body) > MAX_PAGE_BYTES:
        raise InvalidInput(f"it is larger than {MAX_PAGE_BYTES // 10**6} MB")
