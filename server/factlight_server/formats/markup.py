"""Rewrites the markup that changes what words mean, before the tags are dropped: 1921<sup>3</sup> is not 19213."""

import re
from collections import Counter
from typing import Any

_RAISED = str.maketrans("0123456789+-−–n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_UNSEEN = re.compile(
    r"(?<![\w-])(?:display:none|visibility:hidden|font-size:0(?:px|pt|r?em|%)?(?![.\w])|(?:left|text-indent):-\d{4})"
    r"|text-decoration(?:-line)?:[^;]{0,40}line-through"
)
_UNSEEN_CLASSES = frozenset(["sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "line-through"])
_SELECTOR = re.compile(r"^\w*([.#][\w-]+)")
_NOTE_NAME = re.compile(r"footnote|noteref|endnote|\bfn|\bref\b|reference|citation|\bcite", re.IGNORECASE)
_MARK = re.compile(r"[\[(]?(?:\d{1,3}(?:[,–-] ?\d{1,3}){0,12}|[a-z]|[*†‡§]+)[\])]?,?|\[[^\]]{1,30}\]")
_POWER = re.compile(r"[-−–+]?\d{1,3}|n")
_UNIT = re.compile(r"(?:\b|\d)(?:[kcdmµμn]?m|ft|yd|mi|mc|[b-zB-HJ-Z]|met(?:er|re)s?)$|\d ?in$")
_NUMBER = re.compile(r"[$£€]?\d[\d,.]{0,20}(?<=\d)$")
_AROUND_CHARS = 30


def keep_meaning(tree: Any) -> None:
    for element in _unseen(tree):
        element.drop_tree()
    for element in tree.xpath("//msup[count(*) = 2] | //mfrac[count(*) = 2]"):
        first, second = (part.text_content().strip() for part in element)
        _replace(element, first + (second.translate(_RAISED) if element.tag == "msup" else f"/{second}"))
    for element in tree.xpath("//sup | //sub | //a[contains(@href, '#')] | //span[@class or @style] | //*[@role]"):
        if element.getparent() is not None and (written := _as_written(element)) is not None:
            _replace(element, written)


def _unseen(tree: Any) -> list[Any]:
    """What is struck out or hidden. Scripts often reveal a whole article, so a part with much of the text stays."""
    selectors = _hiding_selectors(tree)
    found = tree.xpath("//del | //s | //strike | //rt | //rp | //annotation")
    most = max(400, sum(len(text) for text in tree.xpath("//p//text()")) / 2)
    for element in tree.xpath("//*[@hidden or @style or @class or @id][not(self::html or self::body)]"):
        classes = element.get("class", "").split()
        is_hidden = (
            element.get("hidden") not in (None, "until-found")
            or _UNSEEN.search(element.get("style", "").lower().replace(" ", ""))
            or selectors.intersection([f"#{element.get('id')}", *(f".{name}" for name in classes)])
            or (_UNSEEN_CLASSES.intersection(classes) and not element.xpath("self::h1 | ../*[@aria-hidden='true']"))
        )
        if is_hidden and len(element.text_content()) < most and not element.xpath("descendant-or-self::h1"):
            found.append(element)
    return [element for element in found if element.getparent() is not None]


def _hiding_selectors(tree: Any) -> set[str]:
    """The lone classes and ids that the page's own style sheet hides on every screen, and names nowhere else."""
    sheet = " ".join(tree.xpath("//style[not(@media or ancestor::noscript)]/text()"))
    hiding, depth, before, selector = set(), 0, "", ""
    for piece in re.split(r"([{}])", sheet):
        if piece == "{":
            depth, selector = depth + 1, before
        elif piece == "}" and (depth := max(0, depth - 1)) == 0 and _UNSEEN.search(before.lower().replace(" ", "")):
            hiding |= {lone[1] for one in selector.split(",") if (lone := _SELECTOR.fullmatch(one.strip()))}
        before = piece
    named = Counter(re.findall(r"[.#][\w-]+", sheet)) if hiding else Counter()
    return {one for one in hiding if named[one] == 1}


def _as_written(element: Any) -> str | None:
    """The text to stand in the element's place, or None to leave it."""
    is_raised = element.tag == "sup" or "vertical-align:super" in element.get("style", "").replace(" ", "")
    names = " ".join(element.get(name, "") for name in ("class", "id", "role", "rel"))
    is_note = bool(_NOTE_NAME.search(names))
    if not (is_raised or is_note or element.tag in ("a", "sub")):
        return None
    text, before, after = str(element.text_content()).strip(), _text_before(element), element.tail or ""
    if element.tag == "sub":
        return text.translate(_LOWERED) if before[-1:].isdigit() else text
    if not is_raised:
        is_attached = bool(before[-1:].strip()) and before[-1] not in "([" and not text.isalpha()
        is_mark = _MARK.fullmatch(text) and (is_note or is_attached or text.startswith("["))
        return "" if is_mark else None
    if is_note or element.xpath("boolean(.//a | parent::a[contains(@href, '#')])"):
        return "" if len(text) <= _AROUND_CHARS else None
    return _raised(text, before, after)


def _raised(text: str, before: str, after: str) -> str:
    number = _NUMBER.search(before)
    if text.isdecimal() and after.strip() in ("/", "⁄"):
        return f" {text}" if number else text
    if number and number[0][0] in "$£€" and "." not in number[0] and re.fullmatch(r"\d\d", text):
        return f".{text}"
    if _POWER.fullmatch(text):
        # 2 to the 10th is followed by what it counts. A year, or a figure that ends its clause, has a footnote.
        is_base = number and (number[0] in ("2", "10") or after.lstrip().startswith(("=", "×")))
        is_isotope = not before[-1:].strip() and after[:1].isupper()
        is_power_of_unit = _UNIT.search(before) and text.lstrip("-−–") in ("1", "2", "3", "4", "n")
        is_counting = number and len(number[0]) == 1 and re.match(r" \w", after)
        if is_base or is_isotope or is_power_of_unit or is_counting:
            return text.translate(_RAISED)
    if _MARK.fullmatch(text):
        return ""
    return {"TM": "™", "SM": "℠"}.get(text, text)


def _text_before(element: Any) -> str:
    return str(element.xpath("string(preceding-sibling::node()[not(self::comment())][1])"))[-_AROUND_CHARS:]


def _replace(element: Any, text: str) -> None:
    element.tail = text + (element.tail or "")
    element.drop_tree()
