"""Skips work whose result a BERT-style classifier never reads."""

from typing import Any


def keep_first_token_only(model: Any) -> Any:
    """After the last attention, carry on with the first token alone. The logits are unchanged.

    Returns the hook's handle, or None for an architecture that this does not fit.
    """
    layers = getattr(getattr(model.base_model, "encoder", None), "layer", None)
    if layers is not None and model.config.model_type in {"roberta", "bert", "deberta-v2"}:
        return layers[-1].attention.output.register_forward_pre_hook(
            lambda _module, states: tuple(state[:, :1] for state in states)
        )
    return None
