"""Generated pictures and sounds for the parity check, the same on every machine."""

import random
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from factlight_export.onnx_models.text_probes import captions
from factlight_server.inputs.decoding import SAMPLE_RATE
from factlight_server.models.session import Floats

_WIDTH, _HEIGHT = 320, 240


def pictures(count: int) -> Iterator[Image.Image]:
    """Shapes over clouds of colour, from coarse to grainy. Some are blurred, and some have a caption."""
    draw, chance = random.Random(0), np.random.RandomState(0)
    for caption in captions(count):
        cells = draw.choice((1, 2, 4, 16, 100))
        clouds = Image.fromarray(chance.randint(0, 256, (cells, cells, 3), np.uint8))
        picture = clouds.resize((_WIDTH, _HEIGHT), Image.Resampling.BICUBIC)
        pen = ImageDraw.Draw(picture)
        for _ in range(draw.choice((1, 3, 20))):
            left, top = draw.randrange(_WIDTH), draw.randrange(_HEIGHT)
            box = left, top, left + draw.randint(5, 150), top + draw.randint(5, 150)
            (pen.ellipse if draw.random() < 0.5 else pen.rectangle)(box, fill=tuple(draw.randbytes(3)))
        if draw.random() < 0.4:
            pen.text((8, 190), caption, "white", font_size=20, stroke_width=2, stroke_fill="black")
        yield picture.filter(ImageFilter.GaussianBlur(draw.choice((0, 0, 1, 4))))


def sounds(count: int) -> Iterator[Floats]:
    """A gliding voice-like tone in syllables, over noise, for 1 to 30 seconds."""
    chance = np.random.RandomState(0)
    for seconds in np.linspace(1, 30, count):
        time = np.arange(int(seconds * SAMPLE_RATE)) / SAMPLE_RATE
        pitch = chance.uniform(90, 300) * (1 + 0.2 * np.sin(time * chance.uniform(1, 9)))
        phase = 2 * np.pi * np.cumsum(pitch) / SAMPLE_RATE
        voice = sum(chance.rand() / overtone * np.sin(overtone * phase) for overtone in range(1, 12))
        syllables = np.maximum(0, np.sin(time * chance.uniform(10, 30)))
        yield (0.2 * voice * syllables + chance.normal(0, chance.uniform(0.001, 0.05), len(time))).astype(np.float32)
