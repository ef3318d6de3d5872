"""The two small models that label sentences and words, as they are served.

Usage: taggers.py CHECKABLE SPANS ARTICLES
"""

import sys
from collections.abc import Set
from itertools import accumulate
from pathlib import Path

from factlight_export.taggers.persuasion import characters, read_articles
from factlight_server.inputs.files.rows import read_rows
from factlight_server.models.catalog import PERSUASION, SENTENCES
from factlight_server.models.sentences import sentence_starts, unpunctuated
from factlight_server.models.session import TextModel
from factlight_server.settings import read_settings
from factlight_server.stages.evidence.state.statements import read_statements
from factlight_server.stages.persuasion.tagger import find_marks
from factlight_server.text.words import sentences

ARTICLES = 60
OPENING_SENTENCES = 20


def report(name: str, found: Set[object], gold: Set[object]) -> None:
    both = 100 * len(found & gold)
    f1 = 2 * both / (len(found) + len(gold))
    print(f"{name}: F1 {f1:.1f}, precision {both / len(found):.1f}, recall {both / len(gold):.1f}")


def checkable(model: TextModel, file: Path) -> None:
    rows = read_rows(file)
    gold = {at for at, row in enumerate(rows) if row.fields["checkable"]}
    for name, written in (("Checkable", str), ("Checkable, without punctuation", unpunctuated)):
        kinds = [{one.kind for one in read_statements(model, written(row.text("text")))} for row in rows]
        report(name, {at for at, own in enumerate(kinds) if "claim" in own}, gold)


def starts(model: TextModel, texts: list[str]) -> None:
    found, gold = set(), set()
    for number, text in enumerate(texts):
        parts = list(filter(None, map(unpunctuated, sentences(text)[:OPENING_SENTENCES])))
        gold |= {(number, start) for start in accumulate(len(part) + 1 for part in parts[:-1])}
        found |= {(number, start) for start in sentence_starts(model, " ".join(parts))}
    report("Sentence starts without punctuation", found, gold)


def persuasion(model: TextModel, file: Path, ordinary: list[str]) -> None:
    found, gold, found_as, gold_as = set(), set(), set(), set()
    for number, article in enumerate(read_articles([file])):
        for marks, plain, labelled in (
            (find_marks(model, article.text), found, found_as),
            (article.marks, gold, gold_as),
        ):
            for mark in marks:
                plain |= characters([mark], number)
                labelled |= {(mark.technique, place) for place in characters([mark], number)}
    report("Marked characters", found, gold)
    report("Marked characters, with the technique", found_as, gold_as)
    marked = sum(mark.end - mark.start for text in ordinary for mark in find_marks(model, text))
    print(f"Marked in {len(ordinary)} ordinary articles: {marked / sum(map(len, ordinary)):.1%} of the characters")


def main(checkable_file: Path, spans: Path, articles: Path) -> None:
    settings = read_settings()
    picker, tagger = (
        TextModel(spec.folder(settings.models_folder), settings.threads) for spec in (SENTENCES, PERSUASION)
    )
    ordinary = [row.text("text") for row in read_rows(articles)[:ARTICLES]]
    checkable(picker, checkable_file)
    starts(picker, ordinary)
    persuasion(tagger, spans, ordinary)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
