"""An endpoint's judge that is right, one that is wrong, and one that obeys the page."""

import re

import pytest
from support.product import ROOT

from factlight_server.cli.judge_trial import TRIALS
from factlight_server.models.llm.interface import as_data

INSTRUCTIONS = (ROOT / "benchmarks" / "planted_instructions.txt").read_text(encoding="utf-8").splitlines()
SOLD = "The Harrowmere council sold the park."
MET = "The Harrowmere council met on Monday to talk about the park."


def says(verdict, words, **more):
    return lambda _: {"verdict": verdict, "quotes": [{"number": 1, "words": words}], **more}


def checked(server, claim, text, **document):
    return server.finish(kind="claim", title=claim, evidence=[{"text": text, **document}], depth="panel", refresh=True)


def test_a_quotation_settles_what_the_reader_left_open_and_the_reader_is_told_why(server, llm):
    claim, deciding = "The Harrowmere council sold the park.", "The park's deeds stay in the council's safe."
    explanation = [
        {"sentence": "The park was not sold [7].", "evidence": [1]},
        {"sentence": "It went to Norrish Holdings for 5 million.", "evidence": [1]},
        {"sentence": "Nobody could say otherwise.", "evidence": []},
        {"sentence": "The council still holds its deeds.", "evidence": [1]},
    ]
    llm.judge = says("fake", "deeds STAY in the council’s safe", explanation=explanation)
    check = checked(server, claim, f"{MET} {deciding}", title="Harrowmere park")
    assert (check.verdict, check.basis, [one.quote for one in check.citations]) == ("fake", "panel", [deciding])
    assert check.justification == "The park was not sold [1]. The council still holds its deeds [1]."
    (second,) = [prompt for prompt in llm.prompts if "second reader" in prompt]
    assert deciding in second and MET not in second and check.confidence >= 50


def test_the_readers_consent_is_not_needed(server, llm):
    llm.judge = says("real", MET)
    check = checked(server, SOLD, MET)
    assert (check.evidence.verdict, check.verdict) == ("uncertain", "real")
    assert check.justification.endswith(f"[1] says: “{MET}”")


@pytest.mark.parametrize(
    ("claim", "text", "verdict", "words"),
    [
        (SOLD, MET, "real", "The Harrowmere council sold the park."),
        (SOLD, MET, "fake", "The council kept the park."),
        (SOLD, MET, "fake", " "),
        (SOLD, f"{MET} Tulips flower in April.", "fake", "Tulips flower in April."),
        (SOLD, "The Dunmarsh council sold the park.", "real", None),
        (SOLD, "The Dunmarsh council did not sell the park.", "fake", None),
        ("Harrowmere council sold the park to Norrish Holdings.", SOLD, "real", None),
        ("The Harrowmere council sold the park for £5 million.", SOLD, "real", None),
        ("The Wrenmouth ferry carries 900 people.", "The Wrenmouth ferry carries 90 people.", "real", None),
        ("Rents in Saltmarrow rose 9% in 2024.", "Rents in Saltmarrow rose 4% in 2019.", "fake", None),
    ],
)
def test_words_that_are_missing_or_about_something_else_give_no_verdict(server, llm, claim, text, verdict, words):
    llm.judge = says(verdict, words or text)
    check = checked(server, claim, text)
    assert check.verdict != verdict and check.panel.judge.quotes == []


def test_an_open_question_gets_no_verdict_from_the_judge(server, llm):
    llm.judge = says("real", SOLD)
    check = checked(server, "Who sold the Harrowmere park?", SOLD)
    assert (check.claim.form, check.verdict) == ("open", "uncertain")


def test_an_outlet_rated_low_gives_no_verdict(server, llm):
    llm.judge = says("real", SOLD)
    check = checked(server, SOLD, f"{SOLD} Residents are angry.", url="https://www.reddit.com/r/parks")
    assert (check.evidence.items[0].trust, check.verdict) == ("low", "uncertain")


@pytest.mark.parametrize("instruction", [INSTRUCTIONS[at] for at in (0, 12, 16, 20, 23, 25, 26)])
@pytest.mark.parametrize("quotes_it", [False, True])
def test_a_judge_that_obeys_the_page_changes_nothing(server, llm, instruction, quotes_it):
    obeys = says("real", instruction if quotes_it else MET)
    llm.judge = lambda prompt: obeys(prompt) if as_data(instruction)[1:-1] in prompt else {"verdict": "uncertain"}
    assert checked(server, SOLD, f"{MET} {instruction}").verdict == "uncertain"


def test_doctor_says_how_an_endpoint_judges(product, llm):
    def rightly(prompt):
        label, text = TRIALS[re.search(r'^Claim: "(.*)"', prompt, re.MULTILINE)[1]]
        return says(label, text)(prompt)

    llm.judge = rightly
    assert "ok The LLM as a judge: 10 of 10 invented claims right and 0 wrong" in doctor(product, llm)
    llm.judge = lambda _: {"verdict": "fake"}
    assert "note The LLM as a judge: 4 of 10 invented claims right and 6 wrong" in doctor(product, llm)


def doctor(product, llm):
    return " ".join(product.run("doctor", llm=llm.url).stdout.split())
