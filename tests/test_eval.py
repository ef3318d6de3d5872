import json
import math

import numpy as np
import pytest
from support.product import SMALL_LLM, example

from factlight_export.evaluation.rationale import rationale_scores
from factlight_export.labelled import read_labelled
from factlight_server.errors import InvalidInput


def test_ablations_share_calls_resume_and_end_in_a_report(product, llm, tmp_path):
    rows = [example("bridge", label="fake"), example("ferry", label="real")]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["eval", tmp_path / "rows.jsonl", "--out", tmp_path / "run", "--ablate"]
    reports = {report["variant"]: report for report in product.json_lines(*command, llm=llm.url)}
    calls = {name: report["llm_calls"]["value"] for name, report in reports.items()}
    assert calls["single-call"] < calls["one-persona"] < calls["rounds-1"] < calls["rounds-2"] < calls["rounds-4"]
    assert len(llm.prompts) < sum(calls.values()) and reports["whole"]["llm"] == SMALL_LLM
    assert "final_accuracy" in reports["whole"] and "final_accuracy" not in reports["no-final"]
    assert any("none was found" in prompt for prompt in llm.prompts)
    kept = map(json.loads, (tmp_path / "run" / "checks.jsonl").read_text().splitlines())
    blind = [row for row in kept if not row["check"]["evidence"]["items"]]
    assert [row["check"]["verdict"] for row in blind] == ["fake"] * 2
    assert all(row["justification"].endswith("false. No evidence about this claim was found.") for row in blind)
    assert "data:image/svg+xml" in (tmp_path / "run" / "report.html").read_text()

    llm.reset()
    journal = tmp_path / "run" / "checks.jsonl"
    journal.write_bytes(journal.read_bytes()[:-50])
    again = product.json_lines(*command, llm=llm.url)
    assert [report["macro_f1"] for report in again] == [report["macro_f1"] for report in reports.values()]
    assert llm.prompts == []


def test_rev_las_and_utility_on_a_worked_example():
    fake = np.array([True, False])
    figures = rationale_scores(fake, told=np.array([0.8, 0.2]), untold=np.array([0.4, 0.4]), blind=np.array([0.4, 0.6]))
    assert figures["rev"].value == pytest.approx(math.log(0.8 / 0.4))
    assert (figures["las"].value, figures["utility_accuracy"].value) == (0.5, 1)


def test_fakenewsnet_is_read_from_its_folders(tmp_path):
    for label, story in (("fake", {"title": "A", "text": "B"}), ("real", {"title": "C"}), ("real", {})):
        folder = tmp_path / "politifact" / label / f"story{len(story)}"
        folder.mkdir(parents=True)
        (folder / "news content.json").write_text(json.dumps(story))
    assert [(row.label(), row.text("title")) for row in read_labelled(tmp_path)] == [("fake", "A"), ("real", "C")]


def test_mmcovar_is_read_by_its_reliability(tmp_path):
    file = tmp_path / "news.csv"
    file.write_text("news_id,title,body_text,image,reliability\n1,A,B,,1\n2,C,D,,0\n")
    assert [(row.label(), row.text("text")) for row in read_labelled(file)] == [("real", "B"), ("fake", "D")]
    file.write_text("news_id,title,body_text,reliability\n1,A,B,7\n")
    with pytest.raises(InvalidInput, match="reliability"):
        read_labelled(file)
