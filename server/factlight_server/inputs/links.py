"""Links as people paste them: without a scheme, or with a few words around them."""

import re

from msgspec.structs import replace

from factlight import CheckRequest
from factlight_server.sources.outlets.urls import has_public_suffix
from factlight_server.text.words import keywords

_MAX_CHARS = 4000
_ADDRESS = re.compile(
    r"^(?P<scheme>https?://)\S+|^(?P<host>(?:[\w-]+\.)+[\w-]+|localhost)(?P<port>:\d{2,5})?(?P<path>[/?#]\S*)?",
    re.IGNORECASE,
)
_LOCAL = re.compile(r"localhost|\d{1,3}(?:\.\d{1,3}){3}", re.IGNORECASE)
_SHARING = """actually accurate anyone article believe check correct dad everyone fact factcheck fake false found
friend fw fwd fyi genuine got guys hello here hey hi hmm interesting know legit link lol look me mom mum my news no
not omg ok page please pls post read real really reliable right saw see seen sent share shared should source story
sure take tell thank thanks think thoughts today true trust url verify via wow"""
_SHARING_WORDS = frozenset(_SHARING.split())
# Three words can be a claim, which a link only decorates: "Garlic cures flu https://…".
_MAX_OWN_WORDS = 2


def link_in(typed: str) -> str | None:
    """The address, if the text is one link and says next to nothing itself."""
    tokens = typed.split() if len(typed) <= _MAX_CHARS else []
    found = [(at, address) for at, token in enumerate(tokens) if (address := _address_in(token))]
    if len(found) != 1:
        return None
    at, address = found[0]
    own = [word for word in keywords(" ".join(tokens[:at] + tokens[at + 1 :])) if word not in _SHARING_WORDS]
    if address["scheme"]:
        return address[0] if len(own) <= _MAX_OWN_WORDS else None
    # A bare host is often a company's name: "Booking.com is fake".
    is_bare = not address["path"] and not address[0].lower().startswith("www.")
    if len(own) > _MAX_OWN_WORDS or (is_bare and len(tokens) > 1 and (own or at < len(tokens) - 1)):
        return None
    is_plain = _LOCAL.fullmatch(address["host"]) or address["port"] not in (None, ":443")
    return f"{'http' if is_plain else 'https'}://{address[0]}"


def with_link_as_url(request: CheckRequest) -> CheckRequest:
    """A request whose only content is a link, in whichever field, asks for that page."""
    sent = [part for part in (request.url, request.title, request.text) if part and not part.isspace()]
    has_more = (request.html or "").strip() or request.frames or request.video or request.kind == "video"
    if has_more or len(sent) != 1 or (request.image and not request.url) or not (link := link_in(sent[0])):
        return request
    return replace(request, kind="article", url=link, title=None, text=None)


def _address_in(token: str) -> re.Match[str] | None:
    # "Look:https://…", and a link in Markdown.
    if inner := re.search(r"https?://", token, re.IGNORECASE):
        token = token[inner.start() :] if "/" not in token[: inner.start()] else token
    token = token.lstrip("<([\"'“‘").rstrip(">]\"'”’.,;:!?")
    if token.count(")") > token.count("("):
        token = token.removesuffix(")")
    address = _ADDRESS.fullmatch(token)
    if not address or address["scheme"]:
        return address
    if _LOCAL.fullmatch(address["host"]):
        return address if address["port"] or address["path"] else None
    return address if has_public_suffix(address["host"]) or address["host"].lower().startswith("www.") else None
