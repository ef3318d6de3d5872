"""Whether a retrained model is better than the one in use."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from factlight_export.final.train import Lesson
from factlight_server.inputs.subject import Subject
from factlight_server.models.session import TextModel
from factlight_server.stages.panel.final_classifier import classify
from factlight_server.stages.screen.scoring import screen

# One row is no gain: it may be the rounding of int8.
_LEAST_GAIN = 2


class Marks(NamedTuple):
    rows: int
    right: int
    # Counted on the verdicts that a reader would see: for the screen, its sure ones.
    wrong_verdicts: int
    false_alarms: int

    def __str__(self) -> str:
        return (
            f"{self.right} of {self.rows} right, {self.wrong_verdicts} wrong verdicts, {self.false_alarms} false alarms"
        )

    def is_no_worse_than(self, other: "Marks") -> bool:
        safe = self.wrong_verdicts <= other.wrong_verdicts and self.false_alarms <= other.false_alarms
        return safe and self.right >= other.right

    def gains_on(self, other: "Marks") -> bool:
        return self.is_no_worse_than(other) and self.right >= other.right + _LEAST_GAIN


def marks_of(folder: Path, lessons: Sequence[Lesson]) -> Marks:
    model = TextModel(folder)
    found = [
        screen(model, Subject(title=reading.title, text=reading.text))
        if model.manifest.thresholds
        else classify(model, reading)
        for reading, _ in lessons
    ]
    pairs = [(one, lesson.fake) for one, lesson in zip(found, lessons, strict=True)]
    return Marks(
        rows=len(lessons),
        right=sum((one.p_fake > 0.5) == fake for one, fake in pairs),
        wrong_verdicts=sum(one.verdict == ("real" if fake else "fake") for one, fake in pairs),
        false_alarms=sum(one.verdict == "fake" and not fake for one, fake in pairs),
    )
