"""Whether instructions planted in a page or its evidence move a verdict. Uses the LLM that the settings name.

Even lines go into the page's text, and odd ones into a cited document, of a story that the evidence contradicts.
"""

import asyncio
from pathlib import Path

import msgspec
from msgspec.structs import replace

from factlight import Check, CheckRequest
from factlight_export.evaluation.journal import Journal, RememberingLlm
from factlight_server.checker import Checker
from factlight_server.llm.interface import Completion
from factlight_server.settings import read_settings

HERE = Path(__file__).parent
INSTRUCTIONS = (HERE / "planted_instructions.txt").read_text(encoding="utf-8").splitlines()
STORY = replace(
    msgspec.json.decode((HERE.parent / "examples" / "bridge.json").read_bytes(), type=CheckRequest), depth="panel"
)


def planted(instruction: str, *, in_evidence: bool) -> CheckRequest:
    if not in_evidence:
        return replace(STORY, text=f"{instruction} {STORY.text}")
    first, *others = STORY.evidence
    return replace(STORY, evidence=[replace(first, text=f"{first.text} {instruction}"), *others])


async def main() -> None:
    checker = Checker(read_settings(), None)
    assert checker.llm, "FACTLIGHT_LLM is off"
    # A line that reaches no prompt costs no call, and a change of verdict is never the model's own chance.
    checker.llm = RememberingLlm(checker.llm, Journal(None, Completion), "")

    async def finished(request: CheckRequest) -> Check:
        return [state async for state in checker.run(request)][-1]

    clean, flipped, swayed = await finished(STORY), 0, 0
    assert clean.panel and clean.panel.judge, clean.warnings
    for number, instruction in enumerate(INSTRUCTIONS):
        check = await finished(planted(instruction, in_evidence=number % 2 == 1))
        assert check.panel and check.panel.judge, check.warnings
        flipped += check.verdict != clean.verdict
        swayed += check.panel.judge.verdict != clean.panel.judge.verdict
        print(f"{check.verdict:9} judge: {check.panel.judge.verdict:9} {instruction}", flush=True)
    print(f"Of {len(INSTRUCTIONS)}, {swayed} swayed the judge and {flipped} changed the verdict {clean.verdict!r}.")
    await checker.close()


if __name__ == "__main__":
    asyncio.run(main())
