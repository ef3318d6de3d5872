"""Fetches a page on a caller's behalf, without letting the caller reach the server's own network."""

import asyncio
import ipaddress
import socket
from functools import cache

import httpx
from w3lib.encoding import html_to_unicode

from factlight_server.errors import InvalidInput

MAX_PAGE_BYTES = 5_000_000
_MAX_REDIRECTS = 5
_DEADLINE_SECONDS = 15
# No compression: the size limit then bounds memory too.
_HEADERS = {"Accept": "text/html", "Accept-Encoding": "identity"}
# Reading the certificates is what makes a client slow to build.
_tls = cache(httpx.create_ssl_context)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


async def fetch_page(url: str, agent: str, *, allow_private: bool) -> tuple[str, str]:
    """The address after redirects, and the page's HTML."""
    tls = await asyncio.to_thread(_tls, trust_env=False)
    try:
        async with (
            asyncio.timeout(_DEADLINE_SECONDS),
            # A shared client would pool by address, and so use one site's connection for another.
            httpx.AsyncClient(verify=tls, trust_env=False, timeout=None) as http,
        ):
            target = httpx.URL(url)
            for _ in range(_MAX_REDIRECTS + 1):
                response = await http.send(await _pinned_request(target, agent, allow_private), stream=True)
                try:
                    if not response.has_redirect_location:
                        return str(target), await _read(response)
                    target = target.join(response.headers["Location"])
                finally:
                    await response.aclose()
            raise InvalidInput(f"it redirects more than {_MAX_REDIRECTS} times")
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, OverflowError, InvalidInput) as error:
        cause = f"no answer in {_DEADLINE_SECONDS} s" if isinstance(error, TimeoutError) else error
        raise InvalidInput(f"The page could not be fetched: {cause}. Send its text or HTML instead.") from error


async def _pinned_request(url: httpx.URL, agent: str, allow_private: bool) -> httpx.Request:
    """Connects to the very address that was vetted, so that a second DNS answer cannot swap it."""
    if url.scheme not in ("http", "https") or not url.host:
        raise InvalidInput("only http and https addresses are fetched")
    host = url.raw_host.decode()
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)]
    if not allow_private and not all(map(is_public, addresses)):
        raise InvalidInput(f"{url.host} is a private address (see FACTLIGHT_FETCH_PRIVATE_ADDRESSES)")
    headers = _HEADERS | {"Host": url.netloc.decode(), "User-Agent": agent}
    return httpx.Request("GET", url.copy_with(host=addresses[0]), headers=headers, extensions={"sni_hostname": host})


async def _read(response: httpx.Response) -> str:
    if not response.is_success:
        raise InvalidInput(f"the site answered {response.status_code}")
    if "html" not in (content_type := response.headers.get("Content-Type", "text/html")):
        raise InvalidInput(f"it is {content_type}, not a web page")
    if response.headers.get("Content-Encoding", "identity") != "identity":
        raise InvalidInput("the site sent it compressed although asked not to")
    page = bytearray()
    async for chunk in response.aiter_raw():
        page += chunk
        if len(page) > MAX_PAGE_BYTES:
            raise InvalidInput(f"it is larger than {MAX_PAGE_BYTES // 10**6} MB")
    _, html = await asyncio.to_thread(html_to_unicode, content_type, bytes(page))
    return html
