"""The Factlight SDK: wire types and clients."""

from factlight._async_client import AsyncClient
from factlight._client import Client
from factlight._errors import (
    ApiError, CheckFailed, ConnectionFailed, FactlightError, InvalidRequest, NotAllowed, NotFound, RateLimited,
    ServerError, Timeout,
)
from factlight._request import CheckRequest, Depth, Document, Kind, Verdict
from factlight._result import (
    Check, Citation, Claim, Evidence, EvidenceItem, Exchange, Health, Judgement, ModelState, Notice, Panel,
    Problem, Scores, Screen, Source,
)
from factlight._version import __version__

__all__ = [
    "ApiError", "AsyncClient", "Check", "CheckFailed", "CheckRequest", "Citation", "Claim", "Client",
    "ConnectionFailed", "Depth", "Document", "Evidence", "EvidenceItem", "Exchange", "FactlightError", "Health",
    "InvalidRequest", "Judgement", "Kind", "ModelState", "NotAllowed", "NotFound", "Notice", "Panel", "Problem",
    "RateLimited", "Scores", "Screen", "ServerError", "Source", "Timeout", "Verdict", "__version__",
]
