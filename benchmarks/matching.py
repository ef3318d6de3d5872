"""How well posts are matched to the fact checks in the library of FACTLIGHT_HOME.

Each row of POSTS has a `title`, and as `match` the address of its fact check or nothing.
--fit writes the matcher's weights. --read prints each post that gets a verdict from a match.
--across fits or measures the matcher for other languages.
"""

import argparse
import asyncio
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import astuple, replace
from scipy.optimize import minimize
from scipy.special import softmax

from factlight import CheckRequest
from factlight_server.check.cascade import Cascade
from factlight_server.inputs.files.rows import Row, read_rows
from factlight_server.models.catalog import ENCODER, MULTILINGUAL_ENCODER
from factlight_server.models.session import Floats
from factlight_server.models.vectors import meaning, meanings
from factlight_server.settings import read_settings
from factlight_server.stages.published.foreign_signals import foreign_signals_of
from factlight_server.stages.published.matcher import SHIPPED, SHIPPED_ACROSS, Matcher
from factlight_server.stages.published.signals import Signals, rarity_by, signals_of
from factlight_server.store.database import open_store
from factlight_server.text.posts import read_post

PRECISION = {False: 0.955, True: 0.9}
FOLDS = 5
PENALTY = 0.005


class Case(NamedTuple):
    signals: list[Signals]
    vectors: list[Floats]
    # Which of the candidates is right, if one is.
    right: int | None


async def cases_of(cascade: Cascade, rows: Sequence[Row], *, across: bool) -> list[Case]:
    assert cascade.library
    encoder, cases = await cascade.models.load(MULTILINGUAL_ENCODER if across else ENCODER), []
    if across:
        cascade.library.index_across(partial(meanings, encoder), math.inf)
    for row in rows:
        post = read_post(row.text("title"))
        vector = meaning(encoder.run(post.words))
        found = cascade.library.fact_checks_like("" if across else f"{post.words} {post.author}", vector, across)
        signals = (
            foreign_signals_of(post, vector, found, encoder)
            if across
            else signals_of(post, vector, found, rarity_by(encoder))
        )
        right = next((at for at, (check, _) in enumerate(found) if check.url == row.text("match")), None)
        cases.append(Case(signals, [one for _, one in found], right))
    return cases


def fitted(cases: Sequence[Case]) -> Matcher:
    """A softmax over each post's candidates and "none". Most texts have no date, so each post also counts without."""
    tables = np.zeros((2, len(cases), 1 + max(len(case.signals) for case in cases), 1 + len(Signals.__struct_fields__)))
    padding = np.zeros(tables.shape[1:3])
    for at, case in enumerate(cases):
        padding[at, len(case.signals) : -1] = -np.inf
        for place, one in enumerate(case.signals):
            tables[:, at, place] = (1, *astuple(one)), (1, *astuple(replace(one, same_time=0)))
    right = (slice(None), np.arange(len(cases)), [-1 if case.right is None else case.right for case in cases])

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        chances = softmax(tables @ weights + padding, axis=2)
        slope = np.einsum("dcp,dcpw->w", chances, tables) - tables[right].sum(axis=(0, 1))
        return PENALTY * weights @ weights - np.log(chances[right]).sum(), slope + 2 * PENALTY * weights

    bias, *weights = minimize(loss_and_slope, np.zeros(tables.shape[3]), jac=True).x.round(3).tolist()
    return Matcher(bias=bias, weights=Signals(*weights), shown_from=0)


def fit(cases: Sequence[Case], matched: int, *, across: bool) -> None:
    """The threshold is the lowest at which posts that were held out reach PRECISION."""
    firsts = []
    for fold in range(FOLDS):
        matcher = fitted([case for at, case in enumerate(cases) if at % FOLDS != fold])
        for case in cases[fold::FOLDS]:
            if strengths := matcher.strengths(case.signals, case.vectors):
                firsts.append((max(strengths), np.argmax(strengths) == case.right))
    strength, is_right = np.array(sorted(firsts, reverse=True)).T
    precision = is_right.cumsum() / np.arange(1, len(firsts) + 1)
    last = np.flatnonzero(precision >= PRECISION[across])[-1]
    print(f"Cross-validated: {precision[last]:.1%} right, for {is_right[: last + 1].sum() / matched:.1%} of the posts")
    matcher = replace(fitted(cases), shown_from=round(float(strength[last]), 2))
    (SHIPPED_ACROSS if across else SHIPPED).write_bytes(msgspec.json.format(msgspec.json.encode(matcher)) + b"\n")


async def measure(cascade: Cascade, rows: Sequence[Row], *, read: bool, across: bool) -> None:
    shown = right = 0
    for row in rows:
        depth = "evidence" if across else "screen"
        check = await cascade.run(CheckRequest(kind="claim", title=row.text("title"), depth=depth))
        shown += bool(check.fact_checks)
        right += bool(check.fact_checks) and check.fact_checks[0].url == row.text("match")
        if read and check.fact_checks:
            check = await cascade.run(CheckRequest(kind="claim", title=row.text("title"), depth="evidence"))
            if check.verdict != "uncertain":
                print(
                    f"{check.verdict} by {check.evidence and check.evidence.rule}:",
                    check.title,
                    check.justification,
                    sep="\n  ",
                )
    matched = sum(bool(row.text("match")) for row in rows)
    print(f"The first shown is right for {right} of {shown} ({right / shown:.1%}).")
    print(f"It is shown for {right} of the {matched} posts that have one ({right / matched:.1%}).")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--read", action="store_true")
    parser.add_argument("--across", action="store_true")
    options, settings = parser.parse_args(), read_settings()
    cascade, rows = Cascade(settings, open_store(settings)), read_rows(options.posts)
    if options.fit:
        cases = await cases_of(cascade, rows, across=options.across)
        fit(cases, sum(bool(row.text("match")) for row in rows), across=options.across)
    else:
        await measure(cascade, rows, read=options.read, across=options.across)
    await cascade.close()


if __name__ == "__main__":
    asyncio.run(main())
