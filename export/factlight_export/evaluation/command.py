"""Runs labelled rows through the served models, and reports."""

import argparse
import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace
from tqdm import tqdm

from factlight import CheckRequest, Depth
from factlight_export.evaluation.metrics import Figure, Prediction, measure
from factlight_server.checker import Checker
from factlight_server.errors import InvalidInput
from factlight_server.files.requests import request_of
from factlight_server.files.rows import Row, read_rows
from factlight_server.settings import read_settings
from factlight_server.store.database import open_database

_NAMES = {
    "accuracy": "Accuracy",
    "precision": "Precision (fake)",
    "recall": "Recall (fake)",
    "f1": "F1 (fake)",
    "macro_f1": "Macro-F1",
    "rival_macro_f1": "  of the other system",
    "macro_f1_lead": "  lead over it, paired",
    "calibration_error": "Calibration error",
    "coverage": "Coverage: says real or fake",
    "decided_accuracy": "  and is right",
    "real_precision": "Right when it says real",
    "real_coverage": "Real rows called real",
    "fake_precision": "Right when it says fake",
    "fake_coverage": "Fake rows called fake",
    "false_alarms": "Real rows called fake",
}


def evaluate(options: argparse.Namespace) -> None:
    files = {str(path): read_rows(path)[: options.limit] for path in options.files}
    # Satire is neither: it has no gold verdict to be scored against.
    cases = [
        (name, row, _request(row, options.depth))
        for name, rows in files.items()
        for row in rows
        if row.label() != "satire"
    ]
    for column in [*options.by, *filter(None, [options.against])]:
        if not any(column.lower() in row.fields for _, row, _ in cases):
            raise InvalidInput(f"No row has the column `{column}`.")
    predictions = asyncio.run(_predict([(row, request) for _, row, request in cases]))
    groups: dict[str, list[Prediction]] = defaultdict(list)
    for (name, row, _), prediction in zip(cases, predictions, strict=True):
        if options.against:
            prediction = prediction._replace(rival=row.label(options.against.lower()))
        parts = [f"{name}, {column}={value}" for column in options.by if (value := row.text(column.lower()))]
        for group in (name, *parts, *(["~ all files"] if options.pool else [])):
            groups[group].append(prediction)
    for group, members in sorted(groups.items()):
        _print_report(group.removeprefix("~ "), len(members), measure(members), options.json)


def _request(row: Row, depth: Depth | None) -> CheckRequest:
    request = request_of(row)
    return replace(request, depth=depth or ("screen" if request.kind == "article" else "evidence"))


async def _predict(cases: Sequence[tuple[Row, CheckRequest]]) -> list[Prediction]:
    settings = read_settings()
    checker = Checker(settings, open_database(settings.home))
    predictions = []
    try:
        for row, request in tqdm(cases, "Checking", mininterval=5, delay=2):
            try:
                check = [state async for state in checker.run(request)][-1]
            except InvalidInput as error:
                raise row.error(str(error)) from error
            p_fake = check.screen.p_fake if check.screen and request.depth == "screen" else None
            predictions.append(Prediction(row.label(), check.verdict, check.confidence, p_fake))
    finally:
        await checker.close()
    return predictions


def _print_report(group: str, rows: int, figures: dict[str, Figure], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"set": group, "rows": rows} | {name: figure._asdict() for name, figure in figures.items()}))
        return
    print(f"\n{group}: {rows} rows. Percent, with 95% intervals.")
    for name, label in _NAMES.items():
        if figure := figures.get(name):
            interval = f"[{100 * figure.low:.1f}, {100 * figure.high:.1f}]"
            print(f"  {label:<28}{100 * figure.value:6.1f}  {interval:<15} of {figure.rows}")
