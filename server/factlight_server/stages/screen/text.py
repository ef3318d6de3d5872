"""What the screen reads. Training and serving both go through `screen_input`."""

import re
import unicodedata

from factlight_server.text.letters import plain_letters
from factlight_server.text.masking import SOME_PARTY, SOMEONE, mask_names

# More than any model's window holds; cutting first keeps the cost of a long page flat.
_READ_CHARS = 2400
_TITLE_CHARS = 250
_WORD_MODEL_CHARS = 4000
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")

# Each crawl has its own punctuation and page furniture, which a model would learn in place of the writing.
_PUNCTUATION = (
    dict.fromkeys("‘’‚`\x91\x92", "'") | dict.fromkeys("“”„«»\x93\x94", '"') | dict.fromkeys("–—―\x96\x97", "-")
)
_FURNITURE = re.compile(
    r"https?://\S+|pic\.twitter\.com/\S+|Story highlights|Advertisement|ADVERTISEMENT|Enlarge this image"
    r"|toggle caption|Getty Images|\((?:CNN|AP|AFP|Reuters|\w+\.com)\)"
)


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFKC", plain_letters(text)).replace("--", "-")
    for mark, plain in _PUNCTUATION.items():
        text = text.replace(mark, plain)
    return mask_names(" ".join(_FURNITURE.sub(" ", text).split()))


def screen_input(title: str, text: str) -> str:
    """The headline, a line break, then the opening of the article."""
    return f"{_clean(title[:_TITLE_CHARS])}\n{_clean(text[:_READ_CHARS])}".strip()


def nameless_text(title: str, text: str) -> str:
    """More of the article, with one sign for every name within a sentence."""
    cleaned = f"{_clean(title[:_TITLE_CHARS])} . {_clean(text[:_WORD_MODEL_CHARS])}"
    return _NAME.sub("N", cleaned.replace(SOMEONE, "").replace(SOME_PARTY, ""))
