import gzip
from datetime import date

import pytest

from factlight_server.dates import read_date
from factlight_server.errors import InvalidInput
from factlight_server.files.requests import requests_from
from factlight_server.files.rows import read_rows
from factlight_server.files.text import read_titled_text
from factlight_server.settings import read_settings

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
        ("a.csv", "title,label\nShut, owner says,real\n", "line 2: more cells than columns"),
        ("a.csv", "title,Title\na,b\n", "appears twice"),
        ("a.jsonl", '{"title": "a"}\n{"title": }', "line 2: not valid JSON"),
        ("a.jsonl", '{"title": "a"}\n{"id": 2}', "line 2: needs a `title`"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.csv.gz", "title\n", "cannot be read"),
        ("a.pdf", "%PDF", "not a file of a known kind"),
    ],
    ids=range(9),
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
