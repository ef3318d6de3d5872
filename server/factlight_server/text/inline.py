"""The words of a line of Markdown, without its marks, links' addresses, citation marks and what is struck out."""

import re

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "strikethrough", "link", "image", "backticks", "escape"])
_HAS_MARKS = re.compile(r"\*\w|~~|`|\]\(|\\\W|\b_\w")
_LONGEST = 4000
_DROPPED = re.compile(
    r"<(del|s|strike)>[^<]{0,2000}</\1>|^(?:> ?(?!\d))+|^(?:#{1,6}|[-*+•▪◦‣●]) |(?<=[a-z])-\r?\n(?=[a-z])", re.MULTILINE
)
_CITATION = re.compile(
    r" ?(?:\[(?:\^\w{1,20}|(?:(?:source|doc|document|ref|cite):? ?)?\d{1,3}(?:[,–-] ?\d{1,3}){0,9})\]"
    r"(?:\([^ )]{0,500}\))?|【[^】]{0,60}】"
    r"|\((?:sources?:|source \d)[^()]{0,120}\)|\(\[[^\]]{1,80}\]\(http[^ )]{1,500}\)\))",
    re.IGNORECASE,
)


def without_citation_marks(text: str) -> str:
    return _CITATION.sub("", text)


def without_markup(text: str) -> str:
    text = _DROPPED.sub("", text)
    if len(text) > _LONGEST or not _HAS_MARKS.search(text):
        return text
    kept, struck = [], 0
    for token in _MARKDOWN.parseInline(text)[0].children or []:
        struck += token.nesting * (token.tag == "s")
        kept += [token.content] if not struck and token.type != "image" else []
    return "".join(kept)
