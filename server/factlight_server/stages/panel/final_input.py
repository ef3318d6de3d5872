"""What the final classifier reads. Training and serving both go through `token_ids`."""

from typing import NamedTuple

from tokenizers import Tokenizer

from factlight import Check
from factlight_server.models.session import CHARS_PER_TOKEN_AT_MOST
from factlight_server.text.masking import mask_names

# Each field has its own budget, so that a long article cannot push the justification out.
_BUDGETS = (40, 64, 24, 123)
MAX_TOKENS = sum(_BUDGETS) + len(_BUDGETS) + 1
_QUOTES = 2


class Reading(NamedTuple):
    title: str
    text: str
    image_summary: str
    justification: str


def reading_of(check: Check, text: str) -> Reading:
    """The judge's reason, then the passages that tell most. No verdict is named, or the classifier would copy it."""
    assert check.evidence
    judge = check.panel.judge if check.panel else None
    telling = sorted(check.evidence.items, key=lambda item: -item.relevance * max(item.p_supports, item.p_contradicts))
    reasons = [judge.justification] if judge and judge.citations else []
    reasons += [item.quote[:220] for item in telling[:_QUOTES] if not any(item.quote[:60] in one for one in reasons)]
    title = check.claim.text if check.claim else check.title or ""
    return Reading(title, text, check.image.summary if check.image else "", " ".join(reasons))


def token_ids(tokenizer: Tokenizer, reading: Reading) -> list[int]:
    first, separator = tokenizer.encode("").ids
    ids = [first]
    for field, budget in zip(reading, _BUDGETS, strict=True):
        text = mask_names(" ".join(field[: budget * CHARS_PER_TOKEN_AT_MOST].split()))
        ids += [*tokenizer.encode(text, add_special_tokens=False).ids[:budget], separator]
    return ids
