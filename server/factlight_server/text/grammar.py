"""A sentence's tense, and the form of a question, by the words in grammar.toml."""

import tomllib
from importlib.resources import files

import regex

_WORDS = {
    language: {name: regex.compile(pattern, regex.IGNORECASE) for name, pattern in patterns.items()}
    for language, patterns in tomllib.loads((files(__package__) / "grammar.toml").read_text("utf-8")).items()
}
_ASKS = regex.compile(r"\s?[?？؟][^\w\"”’']{0,8}$")


def is_in_present_tense(statement: str, language: str) -> bool:
    return language in _WORDS and bool(_WORDS[language]["present"].search(statement))


def has_question_mark(sentence: str) -> bool:
    return _ASKS.search(sentence) is not None


def has_question_word(sentence: str, language: str) -> bool:
    return language in _WORDS and bool(_WORDS[language]["open"].search(sentence))


def without_asking(question: str, language: str) -> str:
    """Without its question mark and particles. In most languages that leaves the statement."""
    particles = _WORDS.get(language, {}).get("asking")
    return str(_ASKS.sub("", particles.sub("", question) if particles else question)).strip()
