"""Which language a text is in. No model decides in one that it was not measured in."""

from functools import cache

from babel import Locale
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from factlight_server.text.letters import plain_letters

ENGLISH = "en"
# Those in which the multilingual models give verdicts. docs/measurements.md has the figure for each.
MEASURED = (ENGLISH, "es", "de", "hi", "ru", "ar", "zh", "tr", "vi")

# A short English claim full of foreign names is often ranked as another language, but English stays close.
_CLOSE_TO_BEST = 0.12
# Any short English text that names Nigeria is taken for Nigerian Pidgin. The others are seldom written but often guessed.
_TAKEN_FOR = {"pcm": ENGLISH, "ext": "es", "an": "es", "arz": "ar", "ary": "ar", "wuu": "zh", "yue": "zh"}
_READ_CHARS = 600


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_of(text: str) -> str:
    """An ISO 639 code."""
    return _of_opening(text[: 2 * _READ_CHARS])


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


def language_name(code: str) -> str:
    return str(Locale(ENGLISH).languages.get(code, "another language"))


def _of_opening(text: str) -> str:
    ranked = [
        (_TAKEN_FOR.get(code, code), share) for code, share in _identifier().rank(plain_letters(text)[:_READ_CHARS])
    ]
    is_close = sum(share for code, share in ranked if code == ENGLISH) >= _CLOSE_TO_BEST * ranked[0][1]
    return ENGLISH if is_close else str(ranked[0][0])
