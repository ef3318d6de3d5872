"""What the final classifier reads. Training and serving both go through `token_ids`."""

import re
from typing import NamedTuple

from tokenizers import Tokenizer

from factlight import Check, Judgement
from factlight_server.models.session import CHARS_PER_TOKEN_AT_MOST
from factlight_server.stages.evidence.decide.explanation import explain
from factlight_server.text.masking import mask_names

# Each field has its own budget, so that a long article cannot push the justification out.
_BUDGETS = (40, 64, 24, 123)
MAX_TOKENS = sum(_BUDGETS) + len(_BUDGETS) + 1
_MARKS = re.compile(r" ?\[\d+\]")
# By the judge's share for `real`, of its shares for the two sides.
_LEANINGS = {0.8: "true", 0.4: "likely true", 0.15: "doubtful", 0.05: "likely false", 0: "false"}
# For an endpoint that gives no probabilities.
_SHARE_OF = {"real": 1, "uncertain": 0.25, "fake": 0}


class Reading(NamedTuple):
    title: str
    text: str
    image_summary: str
    justification: str


def reading_of(check: Check, text: str) -> Reading:
    """The judge's leaning, the evidence stage's finding, the judge's reason, and the passage that tells most."""
    assert check.evidence
    judge = check.panel.judge if check.panel else None
    reasons = [_leaning(judge)] if judge else []
    reasons += [_MARKS.sub("", explain(check.evidence).partition(". ")[0]).rstrip(".") + "."]
    reasons += [judge.explanation or judge.justification] if judge and judge.citations else []
    telling = sorted(check.evidence.items, key=lambda item: -item.relevance * max(item.p_supports, item.p_contradicts))
    reasons += [item.quote[:220] for item in telling[:1] if not any(item.quote[:60] in one for one in reasons)]
    title = check.claim.text if check.claim else check.title or ""
    return Reading(title, text, check.image.summary if check.image else "", " ".join(reasons))


def _leaning(judge: Judgement) -> str:
    p_real, p_fake = judge.p_real or 0, judge.p_fake or 0
    share = p_real / (p_real + p_fake) if p_real + p_fake else _SHARE_OF[judge.verdict]
    return f"The judge finds it {next(words for least, words in _LEANINGS.items() if share >= least)}."


def token_ids(tokenizer: Tokenizer, reading: Reading) -> list[int]:
    first, separator = tokenizer.encode("").ids
    ids = [first]
    for field, budget in zip(reading, _BUDGETS, strict=True):
        text = mask_names(" ".join(field[: budget * CHARS_PER_TOKEN_AT_MOST].split()))
        ids += [*tokenizer.encode(text, add_special_tokens=False).ids[:budget], separator]
    return ids
