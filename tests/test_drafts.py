"""A draft and its source files: the route that reads them, the command line, and the example."""

import subprocess
import sys

import docx
import pytest
from msgspec.structs import replace
from support.drafts import HEADLINE, OPINION, RIGHT, SOURCE, UNSOURCED, WRONG
from support.product import EXAMPLES
from support.records import RUNNING

from factlight import Citation, Coverage, Notice, Sentence
from factlight_server.cli.render import render, render_progress
from factlight_server.service.own_files import documents_in
from factlight_server.stages.evidence.cut.passages import cut, place_of


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def word_file(path, *paragraphs):
    document = docx.Document()
    document.core_properties.title = "Left over from a template"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path)
    return path


def test_a_file_gives_all_its_words_and_no_hidden_title(tmp_path):
    page = f"<html><title>{HEADLINE}</title><article><h1>{HEADLINE}</h1><p>{SOURCE}</p></article></html>"
    for file, title, text in [
        (written(tmp_path / "a.txt", SOURCE), "a.txt", SOURCE),
        (written(tmp_path / "b.md", f"# {HEADLINE}\n\n{SOURCE}"), HEADLINE, f"{HEADLINE}\n\n{SOURCE}"),
        (written(tmp_path / "c.txt", HEADLINE), HEADLINE, HEADLINE),
        (written(tmp_path / "d.html", page), HEADLINE, f"{HEADLINE}\n{SOURCE}"),
        (word_file(tmp_path / "e.docx", HEADLINE, SOURCE), "e.docx", f"{HEADLINE}\n\n{SOURCE}"),
    ]:
        assert [(one.title, one.text) for one in documents_in(file)] == [(title, text)]


def test_a_very_long_file_comes_in_parts_that_keep_their_page_heading_and_columns(tmp_path):
    rows = "\n".join(f"| Berth {number} | {number} |" for number in range(30_000))
    text = f"Notes.\f\f\n\n## Marina\n\n| Berth | Boats |\n|---|---|\n{rows}"
    first, second = documents_in(written(tmp_path / "report.md", text))
    assert max(len(first.text), len(second.text)) <= 500_000
    cells = [(one, passage) for one in (first, second) for passage in cut(one.text, "en") if passage.cell]
    assert [passage.cell.value for _, passage in cells] == list(map(str, range(30_000)))
    assert place_of(*cells[-1]) == "page 3, under “Marina”, row “Berth 29999”, column “Boats”"


def test_the_route_needs_the_key_and_keeps_nothing(product):
    server = product.serve(api_key="sesame")

    def send(name, content=SOURCE, key="sesame"):
        headers = {"Authorization": f"Bearer {key}"}
        return server.http.post("/v1/documents", params={"name": name}, content=content, headers=headers)

    assert send("notes.txt", key="wrong").status_code == 401
    assert send("notes.txt").json() == [{"text": SOURCE, "title": "notes.txt"}]
    for name, content, status, words in [
        ("../notes.txt", SOURCE, 400, "`name` must be"),
        ("rows.exe", SOURCE, 400, "rows.exe: not a text, page, PDF, Word file or table"),
        ("scan.pdf", SOURCE, 400, "scan.pdf: is damaged"),
        ("empty.txt", "", 400, "empty.txt: is empty"),
        ("large.txt", b"a" * 20_000_001, 413, "The request is larger than the limit of 20 MB"),
    ]:
        reply = send(name, content)
        assert reply.status_code == status and reply.json()["detail"].startswith(words)
    assert not any(b"Tollen" in file.read_bytes() for file in product.home.rglob("*") if file.is_file())


def test_sentences_are_printed_with_their_reasons_and_sources():
    cited = [Citation(id=1, url="", title="notes.txt", quote="It has 120.\x1b[2J")]
    sentences = [
        Sentence(text=WRONG, start=0, verdict="fake", reason=Notice("other_figure", "Gives 120."), citations=cited),
        Sentence(text="Lovely!", start=40, verdict=None, reason=Notice("waiting", "Not yet.")),
    ]
    check = replace(RUNNING, sentences=sentences)
    assert render_progress(check) == "Sentences read: 1 of 2…"
    assert [text.strip() for text in render(check).splitlines()[3:7]] == [
        "Sentences: 1 contradicted, 1 not checked.",
        f"[CONTRADICTED] {WRONG}",
        "Gives 120.",
        "notes.txt: “It has 120. [2J”",
    ]


def test_what_a_verdict_leaves_out_is_printed():
    assert "--every-claim" in render(replace(RUNNING, coverage=Coverage(claims=4, checked=1)))
    printed = render(replace(RUNNING, warnings=[Notice("nothing_to_check", "It states no fact.")]))
    assert "NOTHING HERE TO CHECK" in printed and "Warning" not in printed


def test_the_command_weighs_a_draft_against_several_files(server, tmp_path):
    first, _, rest = SOURCE.partition(" Building")
    sources = [written(tmp_path / "notes.txt", first), word_file(tmp_path / "costs.docx", f"Building{rest}")]
    options = [
        "--server",
        server.url,
        "--every-claim",
        "--own-evidence-only",
        *(f"--evidence={one}" for one in sources),
    ]
    drafts = [written(tmp_path / "a.txt", f"{HEADLINE}\n{RIGHT} {WRONG}"), word_file(tmp_path / "a.docx", RIGHT, WRONG)]
    checks = server.product.json_lines("check", *drafts, *options)
    found = [[(one["verdict"], one["citations"][0]["title"]) for one in check["sentences"]] for check in checks]
    assert found == [[("real", "costs.docx"), ("fake", "notes.txt")]] * 2


def test_evidence_files_are_read_however_well_the_text_is_written(product, tmp_path):
    source = written(tmp_path / "notes.txt", "Harrowmere council approved its budget with a 2.9 percent tax rise.")
    (check,) = product.json_lines("check", EXAMPLES / "council-budget.json", "--evidence", source)
    assert check["screen"]["sure"] and check["evidence"]["items"][0]["title"] == "notes.txt"
    done = product.run("check", EXAMPLES / "council-budget.json", "--evidence", tmp_path / "gone.txt")
    assert done.returncode == 2 and "gone.txt: cannot be read" in done.stderr


@pytest.mark.parametrize(
    ("headline", "body", "named"),
    [
        (HEADLINE, f"{RIGHT} {OPINION}", None),
        (HEADLINE, f"{RIGHT}\n\n{WRONG}", f"Contradicted: {WRONG}"),
        (HEADLINE, f"{RIGHT} {UNSOURCED}", f"Unsupported: {UNSOURCED}"),
        ("The marina has berths for 450 boats", RIGHT, "Contradicted headline: The marina has berths for 450 boats"),
    ],
    ids=["right", "wrong", "unsourced", "headline"],
)
def test_the_example_holds_a_draft_and_names_its_fault(server, tmp_path, headline, body, named):
    files = written(tmp_path / "draft.txt", f"{headline}\n{body}"), written(tmp_path / "notes.txt", SOURCE)
    command = [sys.executable, EXAMPLES / "before_publishing.py", *files]
    done = subprocess.run(command, env=server.product.environment(url=server.url), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1 if named else 0, ""), done.stdout
    assert (named or "Publish it.") in done.stdout and f": {RIGHT}" not in done.stdout
    assert ("120, not 450" in done.stdout) == ("450" in headline + body)
