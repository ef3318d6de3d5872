"""The whole run's batches, fixed by the seed so that a resumed run sees the same ones."""

import random
from collections.abc import Sequence
from typing import Any

from factlight_export.fitting import Example
from factlight_export.text.dataset import Article
from factlight_export.text.recipe import Recipe
from factlight_server.stages.screen.text import screen_input

_UNTITLED_SHARE = 0.08


def plan_batches(articles: Sequence[Article], tokenizer: Any, recipe: Recipe) -> list[list[Example]]:
    draw = random.Random(recipe.seed)
    batches = []
    for number, tokens in enumerate(recipe.pass_tokens, 1):
        examples = []
        for article in articles:
            repeats = int(recipe.weights.get(article.group, 1) + draw.random())
            for _ in range(repeats):
                text = _view(article, draw, from_start=number == len(recipe.pass_tokens))
                ids = tokenizer(text, truncation=True, max_length=tokens)["input_ids"]
                examples.append(Example(ids, int(article.fake)))
        draw.shuffle(examples)
        batches += [examples[at : at + recipe.batch_size] for at in range(0, len(examples), recipe.batch_size)]
    return batches


def _view(article: Article, draw: random.Random, *, from_start: bool) -> str:
    """Earlier passes may skip the first paragraphs, so that the passes together cover more of the article."""
    paragraphs = [line for line in article.text.splitlines() if line.strip()]
    skipped = 0 if from_start else draw.randint(0, min(4, len(paragraphs) // 2))
    untitled = article.text and draw.random() < _UNTITLED_SHARE
    return screen_input("" if untitled else article.title, "\n".join(paragraphs[skipped:]))
