"""Which page and which site a URL stands for."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import tldextract

# The bundled suffix list, with blog hosts as suffixes: a tenant is a site of its own.
_split_host = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
_ARCHIVED = re.compile(r"^(?:https?://)?web\.archive\.org/web/[^/]+/", re.IGNORECASE)
_TRACKING = ("utm_", "fbclid", "gclid")


def _parts(url: str) -> tuple[str, str, str]:
    url = _ARCHIVED.sub("", url.strip())
    try:
        parts = urlsplit(url if re.match(r"\w+://", url) else f"//{url}")
    except ValueError:
        return "", url, ""
    return (parts.hostname or "").rstrip(".").removeprefix("www."), parts.path.rstrip("/"), parts.query


def host_of(url: str) -> str:
    return _parts(url)[0]


def page_key(url: str) -> str:
    """Equal for two addresses of one page."""
    host, path, query = _parts(url)
    kept = urlencode([(name, value) for name, value in parse_qsl(query) if not name.startswith(_TRACKING)])
    return f"{host}{path.removesuffix('/amp')}{'?' if kept else ''}{kept}"


def names_for(url: str) -> list[str]:
    """What a rating of this URL could be filed under, most specific first."""
    host, path, _ = _parts(url)
    labels = host.split(".")
    site = _split_host(host).top_domain_under_public_suffix or host
    hosts = [".".join(labels[start:]) for start in range(len(labels) - site.count("."))]
    section = "/".join(path.lower().split("/")[:2])
    return [f"{name}{section}" for name in hosts if section] + hosts
