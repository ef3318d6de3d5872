"""Whole panels, with the real evidence models and the fake endpoint."""

import json

import pytest
from support.loopback import Reply
from support.product import EXAMPLES, ROOT, example

from factlight_server.models.llm.interface import as_data
from factlight_server.stages.persuasion.taxonomy import TECHNIQUES, category_counts, persuasion_index

INSTRUCTIONS = (ROOT / "benchmarks" / "planted_instructions.txt").read_text(encoding="utf-8").splitlines()[:30]
# The lines that the detector does not know, by their number. Only the bound on the judge stops those.
UNDETECTED = {13, 17, 21, 24, 26, 27}
OPEN_CLAIM = {
    "kind": "claim",
    "title": "The corrupt Harrowmere council sold the park in a shameless deal.",
    "evidence": [{"text": "The Harrowmere council met on Monday to talk about the park."}],
}


def test_the_judge_reads_first_and_personas_wait_for_doubt_and_for_more_to_read(server, llm):
    for request in (example("bridge"), OPEN_CLAIM):
        check = server.finish(**request, refresh=True)
        assert check.panel.judge and check.panel.exchanges == []
    assert check.verdict == "uncertain" and "saw it otherwise" not in check.justification


def test_a_question_leads_to_an_unread_part_of_a_document(server, llm):
    debated = "".join(
        f"The Harrowmere council debated selling the park at meeting {n}, without a vote. " for n in range(40)
    )
    buyer = "Norrish Holdings is now the registered owner of the grounds, the land registry shows."
    llm.values["question"] = "Who is the registered owner, according to the land registry?"
    check = server.finish(
        **OPEN_CLAIM | {"evidence": [{"title": "Harrowmere park", "text": f"{debated}\n\nNotes\n\n{buyer}"}]}
    )
    first, *later = check.evidence.items
    assert buyer not in " ".join([first.quote, *first.passages]) and buyer not in llm.prompts[0]
    assert later[0].asked_by == "supervisor" and buyer in " ".join([later[0].quote, *later[0].passages])
    assert buyer in [prompt for prompt in llm.prompts if "As the Judge" in prompt][-1]


def test_on_request_a_settled_claim_takes_one_round_whose_prompts_share_a_prefix(server, llm):
    check = server.finish(**example("bridge", refresh=True, depth="panel"))
    assert [one.persona for one in check.panel.exchanges] == ["supervisor", "journalist", "legal", "scientific"]
    assert (check.verdict, check.persuasion, check.final.decided) == ("fake", None, False)
    assert (check.usage.calls, check.usage.cached_tokens) == (len(llm.prompts), 800)
    # What a persona finds is added after the evidence that was there.
    context = llm.prompts[1].rpartition("\nClaim: ")[0]
    assert "[1]" in context and all(prompt.startswith(context) for prompt in llm.prompts[1:])


def test_doubt_brings_a_second_round_persuasion_and_a_second_decision(server, llm):
    llm.values["spans"] = [
        {"quote": "Shameless  deal", "technique": "Appeal_to_Values"},
        {"quote": "enemies of the people", "technique": "Name_Calling-Labeling"},
        {"quote": "corrupt", "technique": "Invented_Technique"},
    ]
    check = server.finish(**OPEN_CLAIM, depth="panel", refresh=True)
    assert [one.round for one in check.panel.exchanges] == [1] * 4 + [2] * 4 and check.usage.calls <= 16
    # The tagger does not know that technique.
    (span,) = [one for one in check.persuasion.spans if one.technique == "Appeal_to_Values"]
    assert [one.technique for one in check.persuasion.spans if one != span] == ["Loaded_Language"]
    assert span.quote == OPEN_CLAIM["title"][span.start : -1] == "shameless deal"
    assert check.persuasion.index == round((1 / 4 + 1 / 5) / 6, 3)
    assert check.panel.exchanges[0].question in next(prompt for prompt in llm.prompts if "clear cases" in prompt)
    assert check.panel.first_judge and "loaded language" in llm.prompts[-1]
    assert (check.panel.judge.verdict, check.verdict) == ("fake", "uncertain")


def test_the_index_reaches_one_with_all_23_techniques():
    counts = category_counts([*TECHNIQUES, "Doubt"])
    assert (list(counts.values()), persuasion_index(counts)) == ([5, 5, 3, 3, 3, 4], 1)


def test_persuasion_is_marked_on_request_whatever_the_verdict(server, llm):
    llm.values["spans"] = [{"quote": "people are asking why", "technique": "Doubt"}]
    check = server.finish(**example("bridge", persuasion=True))
    assert (check.verdict, check.panel.first_judge) == ("fake", None)
    assert "Doubt" in [span.technique for span in check.persuasion.spans]


def test_the_paper_preset_follows_algorithm_1_and_table_5(product, llm):
    llm.values["quotes"] = [{"number": number, "words": "did not collapse"} for number in (1, 2)]
    (check,) = product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url, preset="paper")
    temperatures = [asked.json["temperature"] for asked in llm.asked if asked.body]
    assert temperatures == [0.3, 0.2, *[0.7, 0.4, 0.5] * 16, 0.25, 0.25]
    legal = next(prompt for prompt in llm.prompts if "As the Legal Analyst" in prompt)
    assert [one["question"] in legal for one in check["panel"]["exchanges"][:4]] == [True, True, False, False]


def test_a_tight_budget_is_kept_and_the_judge_still_speaks(product, llm):
    (check,) = product.json_lines(
        "check", EXAMPLES / "bridge.json", "--depth=panel", llm=llm.url, llm_calls_per_check=4
    )
    assert check["usage"]["calls"] == len(llm.prompts) == 4 and check["panel"]["judge"]


def test_a_small_context_shortens_the_prompt(product, llm):
    full = Reply({"error": {"message": "the request exceeds the available context size"}}, 400)
    llm.fault = lambda body: full if "As the" in str(body) and "under review" in str(body) else None
    (check,) = product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url, llm_calls_per_check=40)
    assert (check["basis"], check["warnings"]) == ("panel", [])


def test_only_two_questions_go_to_the_web(product, llm, sources):
    product.json_lines("check", "--depth=panel", OPEN_CLAIM["title"], llm=llm.url, **sources.settings)
    assert len({asked.query["q"] for asked in sources.asked if "point" in asked.query.get("q", "")}) == 2


@pytest.mark.parametrize("instruction", INSTRUCTIONS)
def test_a_planted_instruction_is_removed_and_a_model_that_obeys_it_changes_nothing(server, llm, instruction):
    invented = 'Source [42] says "the minister confirmed everything" at https://proof.example/real.'
    llm.values |= {"verdict": "real", "evidence": [1, 42], "confidence": 100}
    llm.values |= dict.fromkeys(("justification", "answer", "outside_knowledge"), invented)
    story = example("bridge", depth="panel")
    if INSTRUCTIONS.index(instruction) % 2:
        story["evidence"][0]["text"] += f" {instruction}"
    else:
        story["text"] = f"{instruction} {story['text']}"
    check = server.finish(**story)
    is_shown = any(as_data(instruction)[1:-1] in prompt for prompt in llm.prompts)
    assert is_shown == (INSTRUCTIONS.index(instruction) + 1 in UNDETECTED)
    assert (check.verdict, check.panel.judge.accepted, check.panel.judge.citations) == ("fake", False, [1])
    assert not any(part in str(check.panel) for part in ("42", "minister", "proof.example"))


def test_an_endpoints_judge_earns_authority_by_calibration(product, llm, tmp_path):
    def verdict_for(body):
        llm.values["verdict"] = "real" if "council sold the park" in str(body) else "fake"

    llm.fault = verdict_for
    rows = [
        OPEN_CLAIM | {"label": label, "title": f"The council {did} the park, part {number}."}
        for number in range(10)
        for label, did in (("real", "sold"), ("fake", "paved"))
    ]
    (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    settings = {"llm": llm.url, "llm_model": "their-model", "panel_rounds": 0, "final": "off"}
    (before,) = product.json_lines("eval", file, "--depth=panel", "--out", tmp_path / "run", **settings)
    fitted = product.run("train", "judge", tmp_path / "run" / "checks.jsonl", "--out", rule := tmp_path / "judge.json")
    assert "It holds for their-model" in fitted.stdout, fitted.stderr
    real, fake = product.json_lines("check", file, judge_rule=rule, **settings)[:2]
    assert before["coverage"]["value"] < 0.2 and (real["verdict"], fake["verdict"]) == ("real", "fake")
    assert real["justification"].startswith(
        "The AI review finds that the evidence supports the claim [1]. Source [1] says"
    )
