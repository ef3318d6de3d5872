"""Invented texts for the parity check, the same on every machine.

Styles and stances are mixed within a text, since rounding shows most where a model is in doubt.
"""

import random
import tomllib
from importlib.resources import files

from factlight_server.stages.panel.final_input import Reading

_PARTS = tomllib.loads((files(__package__) / "probes.toml").read_text(encoding="utf-8"))
# Most are short, to keep builds quick. One in 32 is longer than any model reads.
_SENTENCES = (0, 0, 1, 1, 1, 2, 2, 4)
_OVERLONG_EVERY, _OVERLONG_SENTENCES = 32, 40


def articles(count: int) -> list[tuple[str, str]]:
    """A headline and a text."""
    draw = random.Random(0)
    return [_article(draw, 1 + _sentences(draw, at)) for at in range(count)]


def pairs(count: int) -> list[tuple[str, str]]:
    """A passage and a claim."""
    draw = random.Random(1)
    return [_pair(draw, _sentences(draw, at)) for at in range(count)]


def readings(count: int) -> list[Reading]:
    draw, made = random.Random(2), []
    for at in range(count):
        passage, claim = _pair(draw, 0)
        _, text = _article(draw, _sentences(draw, at))
        reasons = " ".join(draw.choice(_PARTS[part]) for part in ("rules", "judgements", "stances"))
        summary = draw.choice(_PARTS["scenes"]) if at % 4 == 0 else ""
        made.append(Reading(claim, text, summary, f"{reasons} {passage}"))
    return made


def captions(count: int) -> list[str]:
    """Of what a video shows, or its title."""
    draw = random.Random(3)
    endings = ["", " in {town}", " on {day}", ", filmed by {person}"]
    described = [draw.choice(_PARTS["scenes"]) + draw.choice(endings) for _ in range(count // 2)]
    return [text.format_map(_cast(draw)) for text in described] + [title for title, _ in articles(count - count // 2)]


def _sentences(draw: random.Random, at: int) -> int:
    return draw.choice(_SENTENCES) if (at + 1) % _OVERLONG_EVERY else _OVERLONG_SENTENCES


def _cast(draw: random.Random) -> dict[str, str]:
    return {role: draw.choice(choices) for role, choices in _PARTS["cast"].items()}


def _article(draw: random.Random, sentences: int) -> tuple[str, str]:
    cast, loudness = _cast(draw), draw.random()
    body = [draw.choice(_PARTS["loud" if draw.random() < loudness else "sober"]) for _ in range(sentences)]
    return draw.choice(_PARTS["headlines"]).format_map(cast), " ".join(body).format_map(cast)


def _pair(draw: random.Random, padding: int) -> tuple[str, str]:
    """Two accounts of one matter. In some, a name, number or day differs too."""
    accounts, cast, other = draw.choice(_PARTS["matters"]), _cast(draw), _cast(draw)
    sentences = [draw.choice(_PARTS["sober"]).format_map(_cast(draw)) for _ in range(padding)]
    telling = draw.choice(_PARTS["framings"]).format(draw.choice(accounts).format_map(cast))
    sentences.insert(draw.randint(0, min(padding, 8)), telling)
    changed = {role: other[role] for role in draw.sample(sorted(cast), draw.choice((0, 0, 2)))}
    return " ".join(sentences), draw.choice(accounts).format_map(cast | changed)
