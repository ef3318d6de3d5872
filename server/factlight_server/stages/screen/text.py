"""What the screen reads. Training and serving both go through `screen_input`."""

import unicodedata

from factlight_server.text.letters import LOOK_ALIKES, plain_letters, plain_letters_table
from factlight_server.text.masking import NAME_RULES, SOME_PARTY, SOMEONE, mask_names
from factlight_server.text.rewriting import Rule, rewritten

# More than any model's window holds; cutting first keeps the cost of a long page flat.
_READ_CHARS = 2400
_TITLE_CHARS = 250
_WORD_MODEL_CHARS = 4000

# Each crawl has its own punctuation and page furniture, which a model would learn in place of the writing.
_CLEANING = (
    Rule("--", "-"),
    Rule("[‘’‚`\x91\x92]", "'"),
    Rule("[“”„«»\x93\x94]", '"'),
    Rule("[–—―\x96\x97]", "-"),
    Rule(
        r"https?://\S+|pic\.twitter\.com/\S+|Story highlights|Advertisement|ADVERTISEMENT|Enlarge this image"
        r"|toggle caption|Getty Images|\((?:CNN|AP|AFP|Reuters|\w+\.com)\)",
        " ",
    ),
    Rule(r"\s(?:\s+|(?<! ))", " "),
    Rule(r" (?:$|(?<!..))", ""),
)
_NAMELESS = (Rule(f"{SOMEONE}|{SOME_PARTY}", ""), Rule(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*", "N"))


def _cleaned(text: str) -> str:
    return rewritten(unicodedata.normalize("NFKC", plain_letters(text)), _CLEANING)


def _masked(title: str, text: str, chars: int) -> list[str]:
    headline, opening = _cleaned(title[:_TITLE_CHARS]), _cleaned(text[:_READ_CHARS])
    body = opening if min(chars, len(text)) <= _READ_CHARS else _cleaned(text[:chars])
    return [mask_names(part, f"{headline}\n{opening}") for part in (headline, body)]


def screen_input(title: str, text: str) -> str:
    """The headline, a line break, then the opening of the article."""
    return "\n".join(_masked(title, text, _READ_CHARS)).strip()


def nameless_text(title: str, text: str) -> str:
    """More of the article, with one sign for every name within a sentence."""
    return rewritten(" . ".join(_masked(title, text, _WORD_MODEL_CHARS)), _NAMELESS)


def portable_rules() -> dict[str, object]:
    """The two functions above, for a script that has only the standard library."""
    sizes = {"title_chars": _TITLE_CHARS, "read_chars": _READ_CHARS, "word_chars": _WORD_MODEL_CHARS}
    letters = {"letters": plain_letters_table(), "look_alikes": LOOK_ALIKES}
    return sizes | letters | {"clean": _CLEANING, "names": NAME_RULES, "nameless": _NAMELESS}
