"""A title without its site's name. A part is cut only if it is known to be a name: "- Not True" is no name."""

import re
from collections.abc import Sequence

from factlight_server.text.words import words

_SEPARATOR = re.compile(r"(\s(?:[-–—·•»«~/]|--|::)\s|\s?\|\s?)")
_SENSATIONAL = re.compile(
    r"!!|\b(?:shocking|bombshell|you won.t believe|miracle cure|(?:do not|don.t) want you to know)\b", re.IGNORECASE
)
_HOST = re.compile(r"^(?:\w+://)?([^/?#:]*)")
_DOMAIN = re.compile(r"^(?:[\w-]+\.)+(?:com|org|net|info|news|tv|co|uk|au|ca|in|ie|nz|za)", re.IGNORECASE)
_MAX_NAME_WORDS = 6
_MAX_TITLE_CHARS = 2000
_PAPERS = """advertiser blog bulletin chronicle courier daily dispatch enquirer examiner express gazette globe guardian
herald independent inquirer insider journal magazine mail mirror monitor news observer online post press radio record
register reporter review sentinel standard star sun telegraph times today tribune tv weekly wire"""
_PAPER_WORDS = frozenset(_PAPERS.split())
_SMALL_WORDS = frozenset(["the", "of", "and", "on", "for", "de", "com"])
_AGENCIES = """abc afp aljazeera ap axios bbc bloomberg breitbart cbc cbs cnbc cnn facebook forbes huffpost instagram
msnbc nbc newsweek npr pbs politico reddit reuters tiktok wikipedia wsj youtube"""
_KNOWN_SITES = frozenset(_AGENCIES.split())
# Without these the headline would say the opposite.
_RULING = re.compile(
    r"\b(?:not|no|never|false|fake|true|hoax|myth|misleading|debunked|satire|wrong|untrue|fact.?check)\b", re.IGNORECASE
)


def without_site_name(title: str, url: str, site_names: Sequence[str] = ()) -> str:
    """`site_names` are those that the page gives itself."""
    parts = _SEPARATOR.split(" ".join(title[:_MAX_TITLE_CHARS].split()))
    for end, beside in ((-1, -2), (0, 1)):
        while len(parts) > 1:
            name, rest = parts[end], "".join(parts[:-2] if end else parts[2:])
            is_shorter = len(name.split()) < len(rest.split())
            is_label = is_shorter and _is_label(name, after_bar="|" in parts[beside], at_end=bool(end))
            if name and not is_label and not (is_site_name(name, url, site_names) and len(rest.split()) > 1):
                break
            parts = parts[:-2] if end else parts[2:]
    return "".join(parts)


def is_site_name(name: str, url: str, site_names: Sequence[str] = ()) -> bool:
    """Whether the page calls itself so, or its address spells the name, as "nytimes" does "The New York Times"."""
    said = words(name)
    if not said or any(_squashed(name) == _squashed(one) for one in site_names):
        return bool(said)
    if len(said) > _MAX_NAME_WORDS or not (host := _HOST.match(url.lower())):
        return False
    optional = _PAPER_WORDS | _SMALL_WORDS
    spelled = "".join(f"(?:{re.escape(word)}|{re.escape(word[0])}){'?' if word in optional else ''}" for word in said)
    labels = host[1].replace("-", "").split(".")[:-1]
    return any(len(one) > 1 and re.fullmatch(f"(?:the)?{spelled}(?:news|online)?", one) for one in labels)


def _is_label(name: str, *, after_bar: bool, at_end: bool) -> bool:
    """Whether it is written like the name of an outlet, or beside a bar like that of any site or section."""
    said = words(name)
    if not said or len(said) > _MAX_NAME_WORDS or _RULING.search(name):
        return False
    if _DOMAIN.fullmatch(name) or _squashed(name) in _KNOWN_SITES:
        return True
    is_capitalised = not any(word.islower() and word not in _SMALL_WORDS | _PAPER_WORDS for word in name.split())
    is_paper = said[-1] in _PAPER_WORDS and len(said) > 1 and (at_end or said[0] == "the")
    return is_capitalised and (after_bar or is_paper)


def _squashed(name: str) -> str:
    return "".join(words(name)).removeprefix("the")


def is_sensational(headline: str) -> bool:
    return _SENSATIONAL.search(headline) is not None
