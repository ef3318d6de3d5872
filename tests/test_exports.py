"""Finished checks as CSV and ClaimReview, and the example that holds a draft back."""

import csv
import io
import json
import subprocess
import sys

import pytest
from msgspec.structs import replace
from support.product import EXAMPLES, example

from factlight import Notice, claim_review, write_csv


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture(scope="module")
def refuted(server):
    return server.finish(**example("bridge", depth="evidence", url="https://herald.example/bridge"))


@pytest.fixture(scope="module")
def screened(server):
    return server.finish(**example("miracle-cure"))


def test_a_screen_is_never_exported_as_a_verdict(server, refuted, screened):
    assert screened.verdict == "fake" and claim_review(screened) is None
    by_route = server.http.get("/v1/exports/csv").content.decode("utf-8-sig")
    assert rows_of(by_route) == rows_of(server.product.run("checks", "--format=csv").stdout)
    rows = {row["id"]: (row["verdict"], row["basis"], row["reads_like"]) for row in rows_of(by_route)}
    assert rows[screened.id] == ("", "screen", "misinformation")
    assert rows[refuted.id] == ("fake", "evidence", "")
    reviews = {review["identifier"]: review for review in server.http.get("/v1/exports/claimreview").json()}
    assert screened.id not in reviews and reviews[refuted.id]["reviewRating"]["alternateName"] == "False"


def test_the_library_reads_exported_reviews(server, refuted, screened, product, tmp_path):
    done = server.product.run("checks", refuted.id, screened.id, "--format=claimreview")
    assert "Left out 1 of 2" in done.stderr and len(json.loads(done.stdout)) == 1
    (tmp_path / "reviews.json").write_text(done.stdout, encoding="utf-8")
    assert product.run("library", "add", tmp_path / "reviews.json").returncode == 0
    assert refuted.claim.text in product.run("library", "search", refuted.claim.text).stdout
    assert server.product.run("checks", "no-such-id").returncode == 2


def test_a_debunk_is_not_listed_as_making_the_claim(refuted):
    assert claim_review(refuted)["itemReviewed"]["appearance"]["url"] == refuted.url
    review = claim_review(replace(refuted, verdict="uncertain", warnings=[Notice(code="debunk", message="")]))
    assert review["reviewRating"]["alternateName"] == "False" and "appearance" not in review["itemReviewed"]


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1"])
def test_a_spreadsheet_gets_no_formula(refuted, title):
    write_csv([replace(refuted, title=title), replace(refuted, status="running")], table := io.StringIO())
    assert [row["title"] for row in rows_of(table.getvalue())] == [f"'{title}"]


@pytest.mark.parametrize(("name", "code"), [("ferry", 0), ("bridge", 1)])
def test_the_check_before_publishing(server, tmp_path, name, code):
    story = example(name)
    texts = [f"{story['title']}\n{story.get('text', '')}", *(document["text"] for document in story["evidence"])]
    files = [tmp_path / f"{number}.txt" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, encoding="utf-8")
    command = [sys.executable, EXAMPLES / "before_publishing.py", *files]
    done = subprocess.run(command, env=server.product.environment(url=server.url), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (code, ""), done.stdout


def test_exports_carry_no_markup_script_address_or_escape_code(refuted):
    words = "Shut</script><!-- \x1b[2J\x9b"
    cited = [replace(refuted.citations[0], url=url) for url in ("javascript:alert(1)", "https://a.example/</script>")]
    hostile = replace(refuted, title=words, claim=replace(refuted.claim, text=words), url="data:,a", citations=cited)
    review = claim_review(hostile)
    assert "<" not in json.dumps(review) and "appearance" not in review["itemReviewed"]
    assert review["citation"] == ["https://a.example/%3C/script%3E"]
    write_csv([hostile], table := io.StringIO())
    assert rows_of(table.getvalue())[0]["title"] == "Shut</script><!--  [2J "
