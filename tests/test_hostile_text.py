"""Generated text costs bounded work, and generated files give a result or a clear error."""

import json
import pkgutil
import re
import time
from datetime import UTC, datetime
from importlib import import_module

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import factlight_server
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.inputs.files.ratings import read_ratings
from factlight_server.inputs.files.requests import requests_from
from factlight_server.inputs.subject import Subject
from factlight_server.models.pronouns import resolved
from factlight_server.models.wording.planted import without_planted
from factlight_server.sources.outlets.ratings import source_of
from factlight_server.sources.outlets.urls import page_key
from factlight_server.sources.pages.wiki_text import article_text
from factlight_server.stages.evidence.read.figures import compare
from factlight_server.stages.panel.grounding import grounded
from factlight_server.stages.screen.abstention import reason_to_abstain
from factlight_server.stages.screen.text import screen_input
from factlight_server.text.assertions import assertion
from factlight_server.text.dates import date_if_clear
from factlight_server.text.rewriting import Rule
from factlight_server.text.words import names, passages

PIECES = [
    *"Aa1 \n.,!?-–|\"'‘“([<#$%/:@_é",
    "A ",
    "A.",
    "a.",
    "1,",
    "1 ",
    " - ",
    "ab ",
    "www.",
    "http://",
    "one ",
    "<a",
    "[1",
]
pumped = st.builds(
    lambda before, unit, after: lambda length: before + unit * (length // len(unit)) + after,
    *(st.lists(st.sampled_from(PIECES), min_size=least, max_size=3).map("".join) for least in (0, 1, 0)),
)


def seconds_of(work, *arguments):
    """The processor time of this thread, which other work on the machine does not lengthen."""
    started = time.thread_time()
    work(*arguments)
    return time.thread_time() - started


def as_read_by(pattern, text):
    return text.encode() if isinstance(pattern.pattern, bytes) else text


@pytest.fixture(scope="module")
def patterns():
    names = [found.name for found in pkgutil.walk_packages(factlight_server.__path__, "factlight_server.")]
    values = [value for name in names if "migrations" not in name for value in vars(import_module(name)).values()]
    rules = [one for value in values if isinstance(value, tuple) for one in value if isinstance(one, Rule)]
    assert rules
    of_rules = {re.compile(source) for rule in rules for source in (rule.pattern, rule.only_with) if source}
    return {value for value in values if isinstance(value, re.Pattern)} | of_rules


def test_no_pattern_takes_more_than_linear_time(patterns):
    assert len(patterns) > 50
    texts = [
        f"{before}{unit * (4000 // len(unit))}{after}"
        for unit in PIECES
        for before, after in [("", "!"), ("x - ", "\0")]
    ]
    slow = {
        (pattern.pattern[:60], text[:12])
        for pattern in patterns
        for text in texts
        # A quadratic pattern takes several times this long.
        if all(seconds_of(pattern.findall, as_read_by(pattern, text)) > 0.012 for _ in range(3))
    }
    assert slow == set()


def read_as_an_article(text):
    subject = Subject(title=text[:2000], text=text, url=text[:8000])
    resolved(assertion(text), [assertion(text)], lambda _: [])
    return reason_to_abstain(subject), subject.is_debunk, screen_input(subject.title, text)


@pytest.mark.parametrize(
    "work",
    [
        read_as_an_article,
        lambda text: (names(text), passages(text), without_planted(text[:3000])),
        lambda text: (source_of(text[:8000]), page_key(text[:8000]), date_if_clear(text)),
        lambda text: compare(text[:2000], text[:1400]),
        lambda text: grounded(text, text[:2000], []),
    ],
    ids=["article", "sentences", "address", "figures", "reply"],
)
@settings(max_examples=25)
@example(lambda length: "Ferry to close - " + "A" * 1000 + "!")
@given(pumped)
def test_the_work_on_any_text_is_bounded(work, text):
    work("This loads 1 km of what is loaded once.")
    assert seconds_of(work, text(30_000)) < 3


cells = st.sampled_from(
    [
        *'",;\t\n\0[{',
        "title",
        "text",
        "url",
        "date",
        "rating",
        "domain",
        "video",
        "evidence",
        "a.example",
        "9" * 40,
        "high",
    ]
)
values = st.recursive(
    st.none() | st.integers() | st.floats() | cells | st.sampled_from(["\ud83d", "ClaimReview"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(cells | st.sampled_from(["@type", "comments", "kind", "image"]), inner)
    ),
    max_leaves=8,
)
files = st.one_of(
    st.tuples(st.just("a.csv"), st.lists(cells, max_size=30).map(lambda parts: ",".join(parts).encode())),
    st.tuples(
        st.just("a.jsonl"), st.lists(values, max_size=3).map(lambda rows: "\n".join(map(json.dumps, rows)).encode())
    ),
    st.tuples(st.sampled_from(["a.csv", "a.json", "a.txt", "a.csv.gz", "a.png"]), st.binary(max_size=60)),
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(files)
def test_any_file_is_read_or_refused_in_words(tmp_path, file):
    (path := tmp_path / file[0]).write_bytes(file[1])
    today = datetime.now(UTC).date()
    for read in (
        lambda: list(requests_from(str(path))),
        lambda: list(library_entries(path, Account())),
        lambda: read_ratings(path, None, today),
    ):
        try:
            assert read()
        except InvalidInput as error:
            assert str(path) in str(error)


tags = [
    "<table>",
    "<tr>",
    "<th>",
    '<td rowspan="3">',
    '<td colspan="999999">',
    "</table>",
    "<li>",
    "<br>",
    "<p>",
    "x",
    "\0",
]


@given(st.lists(st.sampled_from(tags), max_size=25).map("".join))
def test_any_markup_gives_text_without_tags(html):
    assert "<" not in article_text(html)
