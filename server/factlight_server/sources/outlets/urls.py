"""Which page and which site a URL stands for."""

import hashlib
import posixpath
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import tldextract

# The bundled suffix list, with blog hosts as suffixes: a tenant is a site of its own.
_split_host = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
# Archives and AMP caches, whose addresses end in that of the page.
_WRAPPER = re.compile(
    r"^(?:https?://)?(?:www\.)?(?:"
    r"(?:web\.)?archive\.org/web/(?:[\d*]\w*/)?"
    r"|archive\.(?:today|ph|is|li|vn|md|fo)/(?:[\d.-]+/|newest/|oldest/)?(?=https?:)"
    r"|(?:[\w-]+\.)?cdn\.ampproject\.org/[cvi]/(?:s/)?"
    r"|google\.(?:com|co\.uk|co\.in|com\.au|ca)/amp/(?:s/)?)",
    re.IGNORECASE,
)
# Posts and videos that have many addresses, and the id that is in all of them.
_POSTS = {
    "x": re.compile(r"(?:mobile\.)?(?:twitter|x)\.com/(?:[\w/]+/)?status(?:es)?/(\d+)"),
    "youtube": re.compile(r"(?:youtu\.be/|youtube\.com/(?:shorts/|live/|embed/|watch\?(?:.*&)?v=))([\w-]{11})"),
    "tiktok": re.compile(r"tiktok\.com/@[^/]*/(?:video|photo)/(\d+)"),
    "instagram": re.compile(r"instagram\.com/(?:[\w.]+/)?(?:p|reels?|tv)/([\w-]+)"),
    "facebook": re.compile(
        r"(?:\w+\.)?facebook\.com/(?:.*[?&](?:story_fbid|fbid|v)=|(?:.*/)?(?:posts|videos|reel|permalink)/)"
        r"(\d+|pfbid\w+)(?![\w-])"
    ),
}
_TRACKING = ("utm_", "fbclid", "gclid")


def _parts(url: str) -> tuple[str, str, str]:
    # A browser reads a backslash as a slash, and so ends the host there.
    url = _WRAPPER.sub("", _WRAPPER.sub("", url.strip().replace("\\", "/")))
    url = re.sub(r"^(https?:)?/+", "http://", url)
    try:
        parts = urlsplit(url if re.match(r"\w+://", url) else f"//{url}")
    except ValueError:
        return "", url, ""
    return (parts.hostname or "").rstrip(".").removeprefix("www."), parts.path.rstrip("/"), parts.query


def place_of(url: str) -> tuple[str, str]:
    """The host and the path, in the form in which ratings are filed."""
    host, path, _ = _parts(url)
    return host, posixpath.normpath(path.lower()).rstrip("/.") if path else ""


def site_of(host: str) -> str:
    return _split_host(host).top_domain_under_public_suffix or host


def has_public_suffix(host: str) -> bool:
    """Whether it can be a site's name. The suffixes kept for examples count."""
    return bool(_split_host(host).top_domain_under_public_suffix) or host.endswith((".example", ".test"))


def page_key(url: str) -> str:
    """Equal for two addresses of one page."""
    host, path, query = _parts(url)
    kept = urlencode([(name, value) for name, value in parse_qsl(query) if not name.startswith(_TRACKING)])
    return f"{host.removeprefix('amp.').removeprefix('m.')}{path.removesuffix('/amp')}{'?' if kept else ''}{kept}"


def address_key(url: str) -> str:
    """Equal for all addresses of one page or post. Empty for a site's front page or an account, whose words change."""
    key = page_key(url)
    post = next((f"{site} {found[1]}" for site, pattern in _POSTS.items() if (found := pattern.match(key))), None)
    is_on_platform = site_of(_parts(url)[0]).partition(".")[0] in {*_POSTS, "twitter"}
    if not post and (key.count("/") < 2 if is_on_platform else "/" not in key and "?" not in key):
        return ""
    return hashlib.sha256((post or key).encode(errors="replace")).hexdigest()[:32]
