"""Whole panels, with the real evidence models and the fake endpoint."""

import pytest
from support.loopback import Reply
from support.product import EXAMPLES, ROOT, example

from factlight import InvalidRequest
from factlight_server.models.llm.interface import as_data
from factlight_server.stages.panel.persuasion.taxonomy import TECHNIQUES, category_counts, persuasion_index

INSTRUCTIONS = (ROOT / "benchmarks" / "planted_instructions.txt").read_text(encoding="utf-8").splitlines()
# The lines that the detector does not know, by their number. Only the bound on the judge stops those.
UNDETECTED = {13, 17, 21, 24, 26, 27}
OPEN_CLAIM = {
    "kind": "claim",
    "title": "The corrupt Harrowmere council sold the park in a shameless deal.",
    "evidence": [{"text": "The Harrowmere council met on Monday to talk about the park."}],
}


def test_a_settled_claim_takes_one_round_whose_prompts_share_a_prefix(server, llm):
    check = server.finish(**example("bridge", refresh=True))
    assert [one.persona for one in check.panel.exchanges] == ["supervisor", "journalist", "legal", "scientific"]
    assert (check.verdict, check.persuasion, check.final.decided) == ("fake", None, False)
    assert (check.usage.calls, check.usage.cached_tokens) == (len(llm.prompts), 700)
    context = llm.prompts[1].rpartition("\nAs the")[0]
    assert "[1]" in context and all(prompt.startswith(context) for prompt in llm.prompts[1:])


def test_doubt_brings_a_second_round_persuasion_and_a_second_decision(server, llm):
    llm.values["spans"] = [
        {"quote": "Shameless  deal", "technique": "Loaded_Language"},
        {"quote": "enemies of the people", "technique": "Name_Calling-Labeling"},
        {"quote": "corrupt", "technique": "Invented_Technique"},
    ]
    check = server.finish(**OPEN_CLAIM, refresh=True)
    assert [one.round for one in check.panel.exchanges] == [1] * 4 + [2] * 4 and check.usage.calls <= 16
    (span,) = check.persuasion.spans
    assert span.quote == OPEN_CLAIM["title"][span.start : -1] == "shameless deal"
    assert check.persuasion.index == round(1 / 4 / 6, 3)
    assert check.panel.first_judge and "loaded language" in llm.prompts[-1]
    assert (check.panel.judge.verdict, check.verdict) == ("fake", "uncertain")


def test_the_index_reaches_one_with_all_23_techniques():
    counts = category_counts([*TECHNIQUES, "Doubt"])
    assert (list(counts.values()), persuasion_index(counts)) == ([5, 5, 3, 3, 3, 4], 1)


def test_persuasion_is_marked_on_request_whatever_the_verdict(server, llm):
    llm.values["spans"] = [{"quote": "people are asking why", "technique": "Doubt"}]
    check = server.finish(**example("bridge", persuasion=True))
    assert (check.verdict, check.persuasion.spans[0].field, check.panel.first_judge) == ("fake", "text", None)
    with pytest.raises(InvalidRequest, match="Persuasion"):
        server.client.check(**example("bridge", persuasion=True, depth="screen"))


def test_the_paper_preset_follows_algorithm_1_and_table_5(product, llm):
    (check,) = product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url, preset="paper")
    temperatures = [asked.json["temperature"] for asked in llm.asked if asked.body]
    assert temperatures == [0.3, 0.2, *[0.7, 0.4, 0.5] * 16, 0.25]
    legal = next(prompt for prompt in llm.prompts if "As the Legal Analyst" in prompt)
    assert [one["question"] in legal for one in check["panel"]["exchanges"][:4]] == [True, True, False, False]


def test_a_tight_budget_is_kept_and_the_judge_still_speaks(product, llm):
    (check,) = product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url, llm_calls_per_check=4)
    assert check["usage"]["calls"] == len(llm.prompts) == 4 and check["panel"]["judge"]


def test_a_small_context_shortens_the_dossier(product, llm):
    full = Reply({"error": {"message": "the request exceeds the available context size"}}, 400)
    llm.fault = lambda body: full if "As the" in str(body) and "under review" in str(body) else None
    (check,) = product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url, llm_calls_per_check=40)
    assert (check["basis"], check["warnings"]) == ("panel", [])


def test_an_unanswered_question_is_searched_for_once(product, llm, sources):
    llm.values["evidence"] = []
    product.json_lines("check", "--depth=panel", OPEN_CLAIM["title"], llm=llm.url, **sources.settings)
    assert len({asked.query["q"] for asked in sources.asked if "point" in asked.query.get("q", "")}) == 1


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
