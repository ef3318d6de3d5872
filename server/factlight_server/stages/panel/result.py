"""What the panel gives back."""

import msgspec

from factlight import Evidence, Final, Notice, Panel, Persuasion, Verdict


class PanelResult(msgspec.Struct, frozen=True, kw_only=True):
    # With whatever the personas' searches added.
    evidence: Evidence
    verdict: Verdict
    # None unless a rule that was fitted for this judge gave the verdict.
    confidence: int | None = None
    # None if the LLM failed. It has no judge while the personas are still asking.
    panel: Panel | None = None
    persuasion: Persuasion | None = None
    final: Final | None = None
    warnings: list[Notice] = []
