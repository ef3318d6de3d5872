"""Pages that stand in the place of an article: walls, empty shells and "not found"."""

import re
from typing import Any, NamedTuple

from factlight_server.models.wording.walls import ARTICLE, wall_model
from factlight_server.text.words import sentences

# A wall has no more words than this, nor more that read like an article's.
_MAX_WORDS, _MAX_ARTICLE_WORDS, _MAX_ARTICLE_SHARE = 900, 150, 0.6
_MAX_TEASER_WORDS = 150
_OPENING_CHARS = 400
# Under these a text may be a stray line, or too short to be judged without its headline.
_FEW_WORDS, _MIN_BODY_WORDS = 6, 20
_UNLIKELY, _POSSIBLE, _LIKELY, _SURE = 0.1, 0.35, 0.5, 0.8
_ABOUT_READING = re.compile(
    r"\b(?:(?:to|continue|keep) read|read on|to continue|unlock|(?:this|full|whole|free) (?:article|stor|post|content))"
    r"|(?:subscribers|members) only",
    re.IGNORECASE,
)
_FURNITURE = ("head", "script", "style", "noscript", "svg", "nav", "footer", "aside", "select")
_IN_SIGHT = f"not({' or '.join(f'ancestor::{tag}' for tag in _FURNITURE)})"
_INLINE = ("a", "b", "i", "em", "strong", "span")
_IS_ARTICLE = "//meta[@property='og:type' and @content='article'] | //article//p"
_ASKS = f"//*[self::button or self::form][{_IN_SIGHT}] | //meta[@name='robots' and contains(@content, 'noindex')]"


class Look(NamedTuple):
    """What a visitor sees. Extraction drops most of a wall, so this is taken before it."""

    text: str
    # Of the `main` or `article` element, which leaves out banners.
    main_text: str
    has_scripts: bool
    # How sure the model must be. An article's markup speaks against a wall, and buttons speak for one.
    bar: float


def look_of(tree: Any) -> Look:
    main = tree.xpath("(//main | //article)[1]")
    return Look(
        _shown(tree),
        _shown(main[0]) if main else "",
        tree.xpath("boolean(//script[not(contains(@type, 'json'))] | //noscript)"),
        _SURE if tree.xpath(_IS_ARTICLE) else _POSSIBLE if tree.xpath(_ASKS) else _LIKELY,
    )


def wall_of(title: str, text: str, look: Look) -> str:
    """A key of `notices.WALLS`, or nothing if `text`, which was extracted from the page, is its article."""
    count, nothing = len(text.split()), "script" if look.has_scripts else "empty"
    if look.bar < _SURE and (kind := _by_its_opening(title, look.main_text or text)):
        return kind
    if count > _MAX_WORDS:
        return ""
    # A longer text that is not shown comes from the page's data.
    if not look.text and count < _MAX_TEASER_WORDS / 2:
        return _as_a_whole(title, _SURE) or nothing
    main = look.main_text.removeprefix(title)
    body = main if _FEW_WORDS <= len(main.split()) <= count else text.removeprefix(title)
    # An article about walls may borrow its headline from one.
    is_body_plain = len(body.split()) >= _MIN_BODY_WORDS and _notice(body)[0] < look.bar / 2
    if not is_body_plain and (kind := _as_a_whole(f"{title}\n{body}", look.bar)):
        return kind
    around = look.text if len(look.text.split()) <= 2 * _MAX_WORDS else text
    if count <= _MAX_TEASER_WORDS and (kind := _gate(around)):
        return kind
    if len(body.split()) < _FEW_WORDS and (kind := _as_a_whole(around, look.bar)):
        return kind
    return "" if count else nothing


def _shown(root: Any) -> str:
    """A paragraph for each block outside the menus."""
    blocks: dict[Any, list[str]] = {}
    for piece in root.xpath(f".//text()[{_IN_SIGHT}]"):
        block = piece.getparent().getparent() if piece.is_tail else piece.getparent()
        while block is not None and block.tag in _INLINE:
            block = block.getparent()
        blocks.setdefault(block, []).append(piece)
    return "\n\n".join(filter(None, (" ".join("".join(pieces).split()) for pieces in blocks.values())))


def _notice(text: str) -> tuple[float, str]:
    """The chance that it is a notice, and its likeliest kind."""
    chances = wall_model().chances(text)
    return 1 - chances.pop(ARTICLE), max(chances, key=chances.__getitem__)


def _as_a_whole(text: str, bar: float) -> str:
    chance, kind = _notice(text)
    if chance < bar:
        return ""
    # A guide to cookies has a wall's words, but many more sentences that are no notice.
    plain = sum(len(sentence.split()) for sentence in _sentences(text) if _notice(sentence)[0] < _UNLIKELY)
    return kind if plain <= min(_MAX_ARTICLE_WORDS, _MAX_ARTICLE_SHARE * len(text.split())) else ""


def _by_its_opening(title: str, text: str) -> str:
    """Any number of teasers may follow "not found", and any number of partners a request for consent."""
    opening = " ".join(_sentences(text.removeprefix(title)[:_OPENING_CHARS])[:1])
    chance, kind = _notice(f"{title}\n{opening}")
    return kind if min(chance, _notice(title)[0]) >= _SURE and _notice(opening)[0] >= _LIKELY else ""


def _gate(text: str) -> str:
    """The demand to pay or sign in that follows a teaser. A plain offer to subscribe is on every page."""
    demands = (_notice(sentence) for sentence in _sentences(text) if _ABOUT_READING.search(sentence))
    chance, kind = max((one for one in demands if one[1] in ("pay", "sign_in")), default=(0, ""))
    return kind if chance >= _SURE else ""


def _sentences(text: str) -> list[str]:
    return sentences(text.replace("\n", "\n\n"))
