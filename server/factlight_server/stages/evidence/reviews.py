"""What a published fact check says of our claim, which may not be the claim that it rated."""

import re

from factlight_server.models.session import TextModel
from factlight_server.sources.pages.claim_review import Review
from factlight_server.stages.evidence.stance import Stance, stance_of

_MIXED = re.compile(
    r"\b(?:half|part\w*|mix\w*|context|unproven|unverified|outdated|exaggerat\w*|disputed|barely|but"
    r"|not (?:quite|entirely))\b"
)
_FALSE = re.compile(
    r"\b(?:false|fake|incorrect|inaccurate|untrue|wrong|hoax|fabricated|baseless|debunked|misleading|scam|satire"
    r"|pants on fire|(?:three|four) pinocchios|not (?:true|correct|accurate))\b|^no\W*$"
)
_TRUE = re.compile(r"^(?:mostly |largely )?(?:true|correct|accurate|yes)(?: attribution)?\W*$")
_SAME_FROM = 0.8
_NO_SIDE = Stance(0.0, 0.0)


def stance_of_review(model: TextModel, claim: str, review: Review) -> Stance:
    rating = review.rating.lower().strip()
    if _MIXED.search(rating):
        return _NO_SIDE
    if _FALSE.search(rating):
        # Our claim falls with theirs only if it implies theirs. That its opposite is false proves nothing.
        implied = stance_of(model, passage=claim, claim=review.claim).p_supports
        return Stance(0.0, implied) if implied >= _SAME_FROM else _NO_SIDE
    return stance_of(model, passage=review.claim, claim=claim) if _TRUE.search(rating) else _NO_SIDE
