"""Runs the final classifier."""

from factlight import Final
from factlight_server.errors import InvalidInput
from factlight_server.models.session import TextModel, softmax
from factlight_server.stages.panel.final_input import Reading, token_ids


def classify(model: TextModel, reading: Reading) -> Final:
    if sorted(model.manifest.labels) != ["fake", "real"] or model.manifest.thresholds:
        raise InvalidInput("FACTLIGHT_FINAL_MODEL must name the export of a `factlight train final` run.")
    shares = softmax(model.run_ids(token_ids(model.tokenizer, reading)))
    p_fake = float(shares[model.manifest.labels.index("fake")])
    return Final(p_fake=round(p_fake, 4), verdict="fake" if p_fake > 0.5 else "real", model=model.manifest.version)
