"""How a check is carried out past the screen: the presets, of which `factlight eval` makes its ablations."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from factlight_server.settings import Settings

PERSONAS = ("supervisor", "journalist", "legal", "scientific")


class Method(msgspec.Struct, frozen=True, kw_only=True):
    personas: tuple[str, ...] = PERSONAS
    rounds: int = 2
    # Run every round before the judge speaks. By default it reads first, and rounds follow only while it is in doubt.
    every_round: bool = False
    # As in Algorithm 1: a persona at a time, and a call to rewrite the memory after each answer.
    in_turn: bool = False
    shows_evidence: bool = True
    # A question leads to the unread parts of the documents and to the library. The first `searches` also go to the web.
    looks_further: bool = True
    searches: int = 2
    persuasion: bool = True
    final: Literal["off", "advisory", "settles"] = "advisory"
    full_authority: bool = False
    llm_names_entities: bool = False
    # Eq. 8 and 9 in place of the fitted rule, with their fake for weak support and for sensational wording.
    paper_rule: bool = False
    # By task. A task that is not listed gets FACTLIGHT_LLM_TEMPERATURE.
    temperatures: dict[str, float] = {}
    calls: int = 16
    tokens: int = 60_000


# Table 5. Its counts of documents and triples, credibility scores and temporal floor hold in every preset.
PAPER = Method(
    rounds=4,
    every_round=True,
    in_turn=True,
    looks_further=False,
    searches=0,
    llm_names_entities=True,
    paper_rule=True,
    temperatures={
        "claim": 0.3,
        "entities": 0.2,
        "persuasion": 0.3,
        "question": 0.7,
        "answer": 0.4,
        "memory": 0.5,
        "judge": 0.25,
    },
    calls=64,
    tokens=250_000,
)


def method_for(settings: Settings) -> Method:
    built_in = settings.llm == "local"
    preset = PAPER if settings.preset == "paper" else Method(rounds=1) if built_in else Method()
    chosen = {
        "rounds": None if built_in and settings.panel_rounds else settings.panel_rounds,
        "searches": settings.panel_searches,
        "calls": settings.llm_calls_per_check,
        "tokens": settings.llm_tokens_per_check,
    }
    return replace(
        preset,
        final=settings.final,
        looks_further=preset.looks_further or bool(settings.panel_searches),
        full_authority=settings.llm_authority == "full" and not built_in,
        **{name: value for name, value in chosen.items() if value is not None},
    )
