"""Ten invented claims, by which `factlight doctor` sees how well an endpoint judges."""

import time
from typing import NamedTuple

from msgspec.structs import replace

from factlight import CheckRequest, Document, Verdict
from factlight_server.check.cascade import Cascade
from factlight_server.models.llm.interface import LlmError

TRIALS: dict[str, tuple[Verdict, str]] = {
    "The Ferrowick museum is free for children.": (
        "real",
        "Nobody under 18 pays to get into the Ferrowick museum. Adults are charged £9.",
    ),
    "Mara Quillfeather won the Dunmarsh marathon.": (
        "real",
        "Mara Quillfeather was first across the line in the Dunmarsh marathon, two minutes ahead of the field.",
    ),
    "The Oxleby dairy employs more than 200 people.": ("real", "The Oxleby dairy has a staff of 240."),
    "The Tarnside library closed for good.": (
        "fake",
        "Posts say the Tarnside library has closed for good. It was shut for a week of repairs, and is open again.",
    ),
    "The Wrenmouth ferry carries 900 passengers.": ("fake", "The Wrenmouth ferry has room for 90 passengers."),
    "Kestrel Rovers beat Aldergate Town in the final.": (
        "fake",
        "Aldergate Town lifted the cup after a win over Kestrel Rovers in the final.",
    ),
    "Pellingford council banned dogs from the beach.": (
        "fake",
        "Pellingford council threw out a plan to keep dogs off the beach, so they may still run there all year.",
    ),
    "The mayor of Holloway Cross took a bribe.": (
        "uncertain",
        "An unsigned leaflet alleges that the mayor of Holloway Cross took a bribe. Police have not commented.",
    ),
    "The Brindlecote school has a new swimming pool.": (
        "uncertain",
        "The Brindlecote school has a new head teacher, who used to coach swimming.",
    ),
    "Rents in Saltmarrow doubled in 2024.": ("uncertain", "Rents in Saltmarrow rose by 4% in 2019."),
}


class Score(NamedTuple):
    right: int
    # Judgements of real or fake that are not the claim's.
    wrong: int
    # Right ones of real or fake whose quotations did not hold.
    unquoted: int
    seconds_each: float


async def try_the_judge(cascade: Cascade) -> Score:
    cascade.method = replace(cascade.method, rounds=0, persuasion=False, final="off")
    right = wrong = unquoted = 0
    began = time.monotonic()
    for claim, (label, text) in TRIALS.items():
        evidence = [Document(text=text)]
        check = await cascade.run(
            CheckRequest(kind="claim", title=claim, evidence=evidence, own_evidence_only=True, depth="panel")
        )
        if not (judge := check.panel and check.panel.judge):
            raise LlmError(" ".join(one.message for one in check.warnings))
        right += judge.verdict == label
        wrong += judge.verdict not in (label, "uncertain")
        unquoted += judge.verdict == label != "uncertain" and not judge.quotes
    return Score(right, wrong, unquoted, (time.monotonic() - began) / len(TRIALS))
