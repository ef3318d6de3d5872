"""The shipped models know English only, and must not decide in any other language."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from factlight_server.text.letters import plain_letters

# A short English claim full of foreign names is often ranked as another language, but English stays close.
_CLOSE_TO_BEST = 0.12
# Any short English text that names Nigeria is taken for Nigerian Pidgin.
_ENGLISH = ("en", "pcm")


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def is_english(text: str) -> bool:
    ranked = _identifier().rank(plain_letters(text[:1200])[:600])
    return bool(sum(share for language, share in ranked if language in _ENGLISH) >= _CLOSE_TO_BEST * ranked[0][1])
