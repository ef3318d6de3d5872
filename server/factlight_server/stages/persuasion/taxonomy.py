"""The 23 techniques in their 6 categories, and the persuasion index."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple


class Technique(NamedTuple):
    category: str
    meaning: str


TECHNIQUES = {
    label: Technique(category, about["meaning"])
    for category, members in tomllib.loads((files(__package__) / "techniques.toml").read_text("utf-8")).items()
    for label, about in members.items()
}
_SIZES = Counter(technique.category for technique in TECHNIQUES.values())


def category_counts(labels: Iterable[str]) -> dict[str, int]:
    """The paper's u: how many of each category's techniques occur, however often."""
    counts = Counter(TECHNIQUES[label].category for label in set(labels))
    return {category: counts[category] for category in _SIZES}


def persuasion_index(counts: dict[str, int]) -> float:
    """Each count is divided by its category's size, without which the paper's index would pass 1."""
    return sum(counts[category] / size for category, size in _SIZES.items()) / len(_SIZES)


def plain_name(label: str) -> str:
    return label.replace("_", " ").replace("-", " or ").lower()
