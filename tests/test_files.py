import gzip
import json
import tracemalloc
from datetime import date

import pytest

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.requests import BadRow, requests_from
from factlight_server.inputs.files.rows import read_rows
from factlight_server.inputs.files.text import read_text, read_titled_text
from factlight_server.settings import read_settings
from factlight_server.text.dates import read_date

ROWS = [{"title": "Café shut, owner says", "label": "real"}, {"title": "It’s open", "label": "fake"}]
CSV = 'title,label\n"Café shut, owner says",real\nIt’s open,fake\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV.encode()),
        ("A.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.replace(" ", "\xa0").encode("utf-16")),
        ("a.csv", CSV.encode("cp1252")),
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.csv", "My stories\n\n Headline ;LABEL\nCafé shut, owner says;real\n;\nIt’s open; fake\n".encode()),
        ("a.tsv", "title\tlabel\nCafé shut, owner says\treal\nIt’s open\tfake".encode()),
        (
            "a.jsonl",
            '{"Title": "Café shut, owner says", "label": "real"}\n\n{"title": "It’s open", "label": "fake"}'.encode(),
        ),
        (
            "a.json",
            '[{"title": "Café shut, owner says", "label": "real"},\n{"title": "It’s open", "label": "fake"}]'.encode(),
        ),
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [row.fields for row in read_rows(tmp_path / name)] == ROWS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no header row"),
        ("a.csv", "title,label\n", "holds no rows"),
        ("a.csv", "title,Title\na,b\n", "appears twice"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.csv.gz", "title\n", "cannot be read"),
        ("a.pdf", "%PDF", "not a file of a known kind"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_told_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InvalidInput, match=cause):
        requests_from(str(tmp_path / name))


def test_a_mistyped_file_name_is_not_checked_as_a_claim():
    with pytest.raises(InvalidInput, match="no such file"):
        requests_from("my saved page.html")
    assert requests_from("The bridge collapsed. " * 30)[0].kind == "claim"


@pytest.mark.parametrize(
    "written", ["2026-03-14", "2026/3/14", "14.03.2026", "3/14/2026", "14 March 2026", "Sat, 14 Mar 2026 10:00:00 GMT"]
)
def test_date_spellings(written):
    assert read_date(written) == date(2026, 3, 14)


def test_settings_name_the_variable_at_fault():
    assert read_settings({"FACTLIGHT_OFFLINE": "Yes", "FACTLIGHT_THREADS": " 2 "}).threads == 2
    with pytest.raises(InvalidInput, match="FACTLIGHT_PANEL_ROUNDS=9"):
        read_settings({"FACTLIGHT_PANEL_ROUNDS": "9"})


@pytest.mark.parametrize("space", [" ", "\xa0"])
@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_a_text_file_gives_its_title_and_its_body(tmp_path, space, line_end):
    written = "# Café opens\nIt seats forty people.\n".replace(" ", space).replace("\n", line_end)
    (file := tmp_path / "story.txt").write_bytes(written.encode())
    assert read_titled_text(file) == ("Café opens", "It seats forty people.")


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("a.csv", "Shut, owner says,real", "line 3: more cells than columns"),
        ("a.csv", "a" * 2001, "line 3: Expected `str` of length <= 2000"),
        ("a.jsonl", '{"title": }', "line 2: not valid JSON"),
        ("a.jsonl", '{"title": "cut', "line 2: not valid JSON"),
        ("a.jsonl", "7", "line 2: a row must be a JSON object"),
        ("a.jsonl", '{"id": 2}', "line 2: needs a `title`"),
    ],
    ids=range(6),
)
def test_a_bad_row_keeps_its_place(tmp_path, name, bad, cause):
    rows = f"title,label\nA,\n{bad}\nB," if name == "a.csv" else f'{{"title": "A"}}\n{bad}\n{{"title": "B"}}'
    (tmp_path / name).write_text(rows)
    first, second, third = requests_from(str(tmp_path / name))
    assert (first.title, third.title) == ("A", "B") and cause in str(second.error)


def test_a_file_that_breaks_off_gives_its_rows_and_then_the_cause(tmp_path):
    rows = "".join(f"Claim number {number}\n" for number in range(20_000))
    (file := tmp_path / "a.csv.gz").write_bytes(gzip.compress(f"title\n{rows}".encode())[:-2000])
    first, *_, last = requests_from(str(file))
    assert first.title == "Claim number 0" and isinstance(last, BadRow) and "rest of the file" in str(last.error)


def test_half_an_emoji_is_replaced_and_a_whole_one_kept(tmp_path):
    (file := tmp_path / "a.jsonl").write_text(json.dumps({"title": "😀 \ud83d", "evidence": [{"text": "\ude00"}]}))
    (request,) = requests_from(str(file))
    assert (request.title, request.evidence[0].text) == ("😀 \ufffd", "\ufffd")


@pytest.mark.parametrize(("name", "row"), [("a.csv", "{}"), ("a.jsonl", '{{"title": "{}"}}')])
def test_a_table_is_never_held_whole(tmp_path, name, row):
    (file := tmp_path / name).write_text("title\n" * (name == "a.csv") + f"{row.format('word ' * 200)}\n" * 5000)
    next(iter(requests_from(str(file))))
    tracemalloc.start()
    count = sum(1 for _ in requests_from(str(file)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 5000 and peak < file.stat().st_size / 10


def test_a_page_that_breaks_off_in_a_tag_is_read(tmp_path):
    (page := tmp_path / "page.html").write_text("<p>Hello</p><meta")
    assert read_text(page) == "<p>Hello</p><meta"


def test_a_saved_page_is_decoded_by_its_declared_charset(tmp_path):
    (file := tmp_path / "a.html").write_bytes('<meta charset="koi8-r"><p>Привет</p>'.encode("koi8-r"))
    assert "Привет" in requests_from(str(file))[0].html


@pytest.mark.parametrize("written", ["9" * 40, "9" * 40 + "h", "1e999", "2026-02-30"])
def test_what_is_no_date_is_refused(written):
    with pytest.raises(InvalidInput, match="date"):
        read_date(written)
