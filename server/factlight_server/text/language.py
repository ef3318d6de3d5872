"""Which language a text is in. No model decides in one that it was not measured in."""

from functools import cache
from itertools import pairwise

import regex
from babel import Locale
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from stopwordsiso import stopwords

from factlight_server.text.letters import plain_letters
from factlight_server.text.words import keywords

ENGLISH = "en"
# Those in which the multilingual models give verdicts. docs/measurements.md has their figures.
MEASURED = (ENGLISH, "es", "de", "hi", "ru", "ar", "zh", "tr", "vi")

# A short English claim full of foreign names is often ranked as another language, but English stays close.
_CLOSE_TO_BEST = 0.12
_LIKELY_FROM = 0.4
_FEW_WORDS = 10
# Any short English text that names Nigeria is taken for Nigerian Pidgin.
_TAKEN_FOR = {"pcm": ENGLISH, "arz": "ar", "ary": "ar", "wuu": "zh", "yue": "zh"}
# Far more often guessed for a short text in a neighbouring language than met.
_SELDOM = frozenset(["oc", "an", "ext", "lij", "vec", "wa", "la", "lb", "gcf", "gcr", "pap", "sa", "eo", "vo"])


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def language_of(text: str, likely: str = ENGLISH) -> str:
    """An ISO 639 code. A few words fit several languages, so the `likely` one is taken if it comes close."""
    ranked = _ranked(text := plain_letters(text[:1200])[:600])
    guess = _guess(text, ranked, likely)
    return (guess == ENGLISH and _marked_language(text, dict(reversed(ranked)))) or guess


def _guess(text: str, ranked: list[tuple[str, float]], likely: str) -> str:
    for preferred, closeness in ((ENGLISH, _CLOSE_TO_BEST), (likely, _LIKELY_FROM)):
        if sum(share for code, share in ranked if code == preferred) >= closeness * ranked[0][1]:
            return preferred
    best = next(code for code, _ in ranked if code not in _SELDOM)
    return ENGLISH if _is_english_but_for_names(text, best) else best


def _ranked(text: str) -> list[tuple[str, float]]:
    return [(_TAKEN_FOR.get(code, code), share) for code, share in _identifier().rank(text)]


def _marked_language(text: str, shares: dict[str, float]) -> str | None:
    """A few words that are mostly names say little to the model. Then the small words and the accents tell."""
    found = regex.findall(r"[\p{L}\p{M}]+", text)
    if len(found) > _FEW_WORDS:
        return None
    plain = [word.lower() for word, after in pairwise([*found, ""]) if word.islower() or after.islower()]
    common = [word for word in found if word.islower()]
    code = max(MEASURED[1:], key=lambda one: shares.get(one, 0))
    theirs = [word for word in plain if word in stopwords(code) and keywords(word)]
    is_marked = bool(theirs) or not "".join(common).isascii()
    has_english = any(not keywords(word) for word in plain if len(word) > 1)
    return code if is_marked and shares[code] >= shares[ENGLISH] and not has_english else None


def _is_english_but_for_names(text: str, rival: str) -> bool:
    """As in "Recep Tayyip Erdoğan visited Düsseldorf on Monday"."""
    words = regex.findall(r"[\p{L}\p{M}]+", text)
    rest = [word for word in words if not word[0].isupper()]
    if 2 * len(rest) > len(words) or not "".join(rest).isascii():
        return False
    ours, theirs = (sum(word in stopwords(code) for word in rest) for code in (ENGLISH, rival))
    return ours > theirs or (ours == theirs > 0 and _ranked(" ".join(rest))[0][0] == ENGLISH)


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


def language_name(code: str) -> str:
    return str(Locale(ENGLISH).languages.get(code, "another language"))
