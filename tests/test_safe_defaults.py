"""What must hold with no setting changed: nothing leaks, nothing is lost, and no key holds up another."""

import io
import json
import time
import tomllib
import zipfile

import docx
import pytest
from support.product import ROOT, eventually
from support.reviews import FERRY, review
from support.videos import rolling

from factlight import claim_review
from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.child import in_child
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.store.scratch import scratch_folder, sweep_scratch
from factlight_server.text.language import language_of
from factlight_server.text.words import words

MEMO = [{"text": "Anna Berg runs the Skerry mill. The Skerry mill employs 42 people."}]


def documents_in(path):
    return [entry.document for entry in library_entries(path, Account())]


def test_a_check_with_its_own_evidence_searches_outside_only_when_it_asks(product, sources):
    server = product.serve(**sources.settings)
    draft = {"text": "Anna Berg sold the Skerry mill to Tom Hale.", "evidence": MEMO, "depth": "evidence"}
    server.finish(**draft)
    server.finish(**draft, every_claim=True)
    assert sources.asked == []
    server.finish(**draft, also_search=True)
    assert sources.asked


def test_long_checks_of_one_key_hold_up_no_other(product):
    ada, bo = (product.run("keys", "add", name).stdout.strip() for name in ("ada", "bo"))
    server = product.serve()
    ada, bo = server.connect(ada), server.connect(bo)
    texts = [" ".join(f"The Skerry mill sold {n} sacks on day {day}." for day in range(2, 120)) for n in (7, 8, 9)]
    long = [ada.check(text=text, evidence=MEMO, every_claim=True) for text in texts]
    eventually(lambda: sum(bool(ada.get(check).sentences) for check in long) == 2)
    for every_claim in (False, True):
        short = bo.check(text="Anna Berg runs the Skerry mill.", evidence=MEMO, every_claim=every_claim)
        assert bo.wait(short, timeout=300).verdict == "real"
    assert [ada.get(check).status for check in long] == ["running"] * 3
    for check in long:
        ada.delete(check)


def test_an_expired_checks_upload_and_a_killed_readers_file_leave_the_disk(product, video_models, tmp_path):
    server = product.serve()
    server.finish(video=rolling(tmp_path / "clip.mp4"), title="A red ball rolls along", depth="screen")
    server.stop()
    (left := product.home / "scratch" / "killed" / "memo.txt").parent.mkdir(parents=True)
    left.write_text("secret")
    assert any((product.home / "uploads").iterdir())
    product.serve(retention_days=1e-6)
    eventually(lambda: not any((product.home / "uploads").iterdir()) and not left.exists())


def test_a_sweep_leaves_a_file_that_is_being_read(tmp_path):
    with scratch_folder(tmp_path) as folder:
        sweep_scratch(tmp_path)
        assert folder.exists()
    assert list((tmp_path / "scratch").iterdir()) == []


def test_an_edited_claim_is_what_the_footage_is_held_to(server, video_models, tmp_path):
    clip, claim = rolling(tmp_path / "clip.mp4"), "A woman is cooking soup in a kitchen"
    first = server.finish(video=clip, title="A red ball rolls along", depth="evidence")
    edited = server.client.wait(server.http.post(f"/v1/checks/{first.id}/recheck", json={"claim": claim}).json()["id"])
    direct = server.finish(video=clip, title=claim, depth="evidence")
    assert edited.footage.p_mismatch == direct.footage.p_mismatch != first.footage.p_mismatch


@pytest.mark.parametrize("every_claim", [False, True])
def test_a_claim_review_rates_the_sentence_that_was_decided(server, every_claim):
    wrong = "The Skerry mill employs 420 people."
    fields = {"evidence": MEMO, "own_evidence_only": True, "every_claim": every_claim}
    exported = claim_review(server.finish(text=f"Anna Berg runs the Skerry mill. {wrong}", **fields))
    assert (exported["claimReviewed"], exported["reviewRating"]["alternateName"]) == (wrong, "False")


@pytest.mark.parametrize(("q", "status"), [("ﷺ" * 200, 200), ("ﷻ ½ " * 50, 200), ("a\0b", 400)], ids=range(3))
def test_a_search_of_the_list_with_odd_characters_is_answered(server, q, status):
    assert [server.http.get(path, params={"q": q}).status_code for path in ("/v1/checks", "/v1/items")] == [status] * 2


def test_a_table_of_claims_needs_a_rating_that_is_understood(tmp_path):
    table = tmp_path / "checks.csv"
    table.write_text(f"Claim,Result,Text\n{FERRY},False,{FERRY} So they say.\n")
    assert documents_in(table)[0].review[:2] == (FERRY, "False")
    for column, value in (("Stamp", "False"), ("Verdict", "Blue kettle"), ("Result", "Blue kettle")):
        table.write_text(f"Claim,{column},Text\n{FERRY},{value},{FERRY} So they say.\n")
        with pytest.raises(InvalidInput, match=f"(?i)no rating that is understood in `{column}`"):
            documents_in(table)


def test_a_table_of_documents_with_an_outcome_is_no_table_of_fact_checks(tmp_path):
    (table := tmp_path / "votes.csv").write_text("Title,Text,Outcome\nPier,The council voted on the pier.,No\n")
    assert [one.review for one in documents_in(table)] == [None]


def test_a_claim_review_that_is_escaped_for_html_is_read(tmp_path):
    markup = json.dumps(review(FERRY, "False", "https://facts.example/ferry")).replace('"', "&quot;")
    page = tmp_path / "check.html"
    page.write_text(f'<html><script type="application/ld+json">{markup}</script><p>No.</p>')
    assert documents_in(page)[-1].review[:2] == (FERRY, "False")


def word_file(path, body):
    docx.Document().save(blank := io.BytesIO())
    with zipfile.ZipFile(blank) as parts, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name in parts.namelist():
            file.writestr(name, parts.read(name).replace(b"<w:body>", f"<w:body>{body}".encode()))
    return path


def test_a_word_file_that_unpacks_to_too_much_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="limit of 32 MB"):
        documents_in(word_file(tmp_path / "large.docx", "<w:p/>" * 6_000_000))


def test_a_cell_that_spans_thousands_of_rows_stands_in_each(tmp_path):
    def row(merge, first):
        cells = f"<w:tcPr><w:vMerge {merge}/></w:tcPr><w:p><w:r><w:t>{first}</w:t></w:r></w:p>"
        return f"<w:tr><w:tc>{cells}</w:tc><w:tc><w:p><w:r><w:t>7</w:t></w:r></w:p></w:tc></w:tr>"

    rows = row('w:val="restart"', "Mill") + row("", "") * 4999
    (document,) = documents_in(word_file(tmp_path / "merged.docx", f"<w:tbl>{rows}</w:tbl>"))
    assert document.text.split("\n\n") == ["Mill: 7"] * 5000


def test_a_parser_that_takes_too_much_is_ended_and_the_next_works():
    for parse, argument, seconds in ((time.sleep, 60, 1), (bytearray, 2**31, 60)):
        with pytest.raises(InvalidInput, match="takes more than"):
            in_child(parse, argument, seconds=seconds)
    assert in_child(len, "four") == 4


def test_a_few_words_are_known_by_their_language_and_keep_their_vowel_signs():
    spanish = ["El Papa es argentino", "El covid no existe", "el alcalde dimite", "China prohíbe TikTok"]
    english = ["Dukas was French.", "bulgaria has no coastline", "El Salvador adopts Bitcoin"]
    assert list(map(language_of, spanish + english)) == ["es"] * 4 + ["en"] * 3
    assert words("पुल मंगलवार को गिरा") == ["पुल", "मंगलवार", "को", "गिरा"]


def test_the_extras_for_a_cpu_and_a_gpu_differ_only_in_onnxruntime():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert [one.replace("onnxruntime-gpu", "onnxruntime") for one in extras["gpu"]] == extras["server"]
