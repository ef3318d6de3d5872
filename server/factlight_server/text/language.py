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
_LIKELY_FROM = 0.4
# Any short English text that names Nigeria is taken for Nigerian Pidgin.
_TAKEN_FOR = {"pcm": ENGLISH, "arz": "ar", "ary": "ar", "wuu": "zh", "yue": "zh"}
# Far more often guessed for a short text in a neighbouring language than met.
_SELDOM = frozenset(["oc", "an", "ext", "lij", "vec", "wa", "la", "lb", "gcf", "gcr", "pap", "sa", "eo", "vo"])


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_of(text: str, likely: str = ENGLISH) -> str:
    """An ISO 639 code. A few words fit several languages, so the `likely` one is taken if it comes close."""
    ranked = [(_TAKEN_FOR.get(code, code), p) for code, p in _identifier().rank(plain_letters(text[:1200])[:600])]
    for preferred, closeness in ((ENGLISH, _CLOSE_TO_BEST), (likely, _LIKELY_FROM)):
        if sum(share for code, share in ranked if code == preferred) >= closeness * ranked[0][1]:
            return preferred
    return str(next(code for code, _ in ranked if code not in _SELDOM))


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


def language_name(code: str) -> str:
    return str(Locale(ENGLISH).languages.get(code, "another language"))
