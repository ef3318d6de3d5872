"""What a fact-checker's rating means, such as "Pants on Fire" or "This isn't correct". Training shares the features."""

import re
import unicodedata
import zlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from factlight import Verdict
from factlight_server.models.wording.detector import SHIPPED
from factlight_server.text.ngrams import words_and_pairs

RatingMeaning = Literal[
    "false",
    "true",
    "misleading",
    "missing_context",
    "miscaptioned",
    "satire",
    "mixed",
    "unproven",
    "outdated",
    "unknown",
]

FILE = "ratings.npz"
SURE_FROM = 0.6
_VERDICTS: dict[str, Verdict] = {"false": "fake", "miscaptioned": "fake", "true": "real"}
_CLAUSE_END = re.compile(r"[.;:!?](?:\s|$)|\s[-\N{EN DASH}\N{EM DASH}]\s|[\N{DEVANAGARI DANDA}。]")
_COMMA = re.compile(r"[,\N{ARABIC COMMA}\N{FULLWIDTH COMMA}]")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_NEGATIONS = frozenset(["not", "no", "never"])
_SPANISH_NEGATION = re.compile(r"\bno (?:es|son|esta|fue|era)\b")
_TRUE_IN_ENGLISH = re.compile(
    r"\b(?:true|truth|yes|correct(?:ly)?|accurate|right|real|genuine|authentic|legit(?:imate)?|fact(?:ual)?|confirmed"
    r"|verified|supported|checks|holds|happen)\b",
    re.IGNORECASE,
)
_BARE_VERDICT = re.compile(r"(?:(?:this|that|it|the claim)(?: is|['’]s) )?(?:mostly |largely )?\w+", re.IGNORECASE)
_RESERVATION = re.compile(
    r"\b(?:but|however|though|although|yet|only|except|since|not|no|never|pero|aunque|aber|jedoch|mais|mas)\b|n['’]t\b",
    re.IGNORECASE,
)
_MAX_CLAUSES = 6
_MAX_WORDS = 24
_LETTERS = 5


def rating_words(text: str) -> list[str]:
    return _plain_words(text)[:_MAX_WORDS]


def _plain_words(text: str) -> list[str]:
    """Accents go, but not the vowel signs of Indian scripts, which have no combining class."""
    letters = unicodedata.normalize("NFKD", text.lower().replace("\N{LATIN SMALL LETTER DOTLESS I}", "i"))
    plain = unicodedata.normalize("NFC", "".join(letter for letter in letters if not unicodedata.combining(letter)))
    return list(_WORD.findall(re.sub(r"n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", " not", plain)))


_FOREIGN_NEGATIONS = frozenset(
    _plain_words(
        """nada tampoco jamás rien niente nichts kaum weder
        não nunca non pas nicht kein keine keinen keiner niet geen nie inte ikke ei nem nu není nije ni ne nav nuk
        değil değildir tidak bukan không chưa hindi δεν όχι μη не нет ні غير ليس ليست لا لم نیست نہیں לא אינו
        नहीं नही न नाही होइन নয় না નથી ਨਹੀਂ அல்ல இல்லை కాదు ಅಲ್ಲ അല്ല 아님 아니다 아닙니다"""
    )
)
_FOREIGN_HEDGES = frozenset(
    _plain_words(
        """casi quase presque quasi bedingt почти meia mezza
        parcialmente medias parte partiellement partie moitié parzialmente teilweise teils halb deels delvis częściowo
        částečně djelomično delimično részben parțial kısmen yarı sebagian phần μερικώς частично частково отчасти
        наполовину совсем جزئيا نصف نیمه आधा आधी अर्ध आंशिक अधूरा আংশিক 절반의"""
    )
)


def _marked_words(text: str) -> list[str]:
    """A word after a negation is another word, so "not true" shares none with "true".

    Other languages may put a negation or a hedge last, so there it marks all the words between two commas. It is left
    out itself, and so says nothing of a word that was never seen with it.
    """
    marked, mark = [], ""
    for words in map(rating_words, _COMMA.split(text)):
        is_negated = _FOREIGN_NEGATIONS.intersection(words) or _SPANISH_NEGATION.search(" ".join(words))
        if foreign := ("!" if is_negated else "") + ("?" if _FOREIGN_HEDGES.intersection(words) else ""):
            marked += [foreign + word for word in words if word not in _FOREIGN_NEGATIONS and word != "no"]
            continue
        for word in words:
            marked.append(mark + word)
            mark = "!" if word in _NEGATIONS else mark
    return marked[:_MAX_WORDS]


def rating_buckets(text: str) -> NDArray[np.int64]:
    """Words, pairs and beginnings. The whole hash is kept, so that a word never seen is not taken for a known one."""
    words = _marked_words(text)
    terms = [*words_and_pairs(["^", *words, "$"])[1:], *(f"{word[: _LETTERS + 1]}~" for word in words)]
    return np.unique(np.array([zlib.crc32(term.encode()) for term in terms], dtype=np.int64))


class RatingModel(NamedTuple):
    meanings: list[RatingMeaning]
    # The hash buckets seen in training, in order, and a row of weights for each.
    buckets: NDArray[np.int64]
    weights: NDArray[np.float32]
    # Those of the examples that mean true.
    true_words: frozenset[str]

    def meaning(self, rating: str) -> RatingMeaning:
        """A verdict mostly comes first. But "The photo is real." is often followed by what is wrong with the post."""
        clauses = [clause for clause in _CLAUSE_END.split(rating) if _marked_words(clause) and "¿" not in clause]
        meanings = list(map(self._of_clause, clauses[:_MAX_CLAUSES]))
        known = [meaning for meaning in meanings[:2] if meaning != "unknown"]
        if len(known) > 1 and rating_words(clauses[0]) in (["yes"], ["no"]):
            # They answer a question, which may be the claim or its opposite.
            return known[0] if verdict_of(known[0]) == verdict_of(known[1]) else "mixed"
        if known[:1] != ["true"] or {*meanings} == {"true"}:
            return next(iter(known), "unknown")
        is_verdict = meanings[0] == "true" and _BARE_VERDICT.fullmatch(clauses[0].strip())
        is_qualified = _RESERVATION.search(" ".join(clauses[1:])) or {*meanings} - {"true", "unknown"}
        return "true" if is_verdict and not is_qualified else "mixed"

    def _of_clause(self, clause: str) -> RatingMeaning:
        buckets = rating_buckets(clause)
        at = np.searchsorted(self.buckets, buckets).clip(max=len(self.buckets) - 1)
        # Words never seen count in the length, so they make the model less sure.
        values = (self.buckets[at] == buckets) / np.sqrt(len(at))
        odds = np.exp(values @ self.weights[at])
        meaning = self.meanings[int(odds.argmax())] if odds.max() >= SURE_FROM * odds.sum() else "unknown"
        # Few examples are in other languages, so there a strange word may be a negation, as in "loin d'être vrai".
        if meaning == "true" and not (_TRUE_IN_ENGLISH.search(clause) or self.true_words >= set(rating_words(clause))):
            return "unknown"
        return meaning

    def save(self, folder: Path) -> None:
        weights = self.weights.astype(np.float16)
        np.savez_compressed(
            folder / FILE,
            meanings=self.meanings,
            buckets=self.buckets,
            weights=weights,
            true_words=sorted(self.true_words),
        )


@cache
def rating_model(folder: Path = SHIPPED) -> RatingModel:
    with np.load(folder / FILE) as stored:
        weights, true_words = stored["weights"].astype(np.float32), frozenset(stored["true_words"].tolist())
        return RatingModel(stored["meanings"].tolist(), stored["buckets"], weights, true_words)


@lru_cache(maxsize=4096)
def meaning_of(rating: str) -> RatingMeaning:
    return rating_model().meaning(rating)


def verdict_of(meaning: str) -> Verdict:
    """Misleading, satire and the like are neither true nor false, and are shown in the publisher's words."""
    return _VERDICTS.get(meaning, "uncertain")
