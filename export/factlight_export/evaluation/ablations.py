"""The paper's ablations. Each takes one thing from the whole method, whose final classifier may settle a claim."""

from msgspec.structs import replace

from factlight_server.stages.method import Method

ABLATIONS = (
    "whole",
    "no-evidence",
    "one-persona",
    "no-persuasion",
    "no-final",
    "rounds-1",
    "rounds-2",
    "rounds-3",
    "rounds-4",
    "single-call",
)


def ablated(method: Method, name: str) -> Method:
    whole = replace(method, final="settles")
    if name.startswith("rounds-"):
        rounds = int(name.removeprefix("rounds-"))
        return replace(whole, rounds=rounds, every_round=True, calls=rounds * whole.calls, tokens=rounds * whole.tokens)
    return {
        "whole": whole,
        "no-evidence": replace(whole, shows_evidence=False),
        "one-persona": replace(whole, personas=whole.personas[:1]),
        "no-persuasion": replace(whole, persuasion=False),
        "no-final": replace(whole, final="off"),
        "single-call": replace(whole, rounds=0, persuasion=False, final="off"),
    }[name]
