"""The Factlight SDK: wire types and clients."""

from importlib import import_module
from typing import TYPE_CHECKING

from factlight._errors import (
    ApiError,
    CheckFailed,
    ConnectionFailed,
    FactlightError,
    InvalidRequest,
    NotAllowed,
    NotFound,
    RateLimited,
    ServerError,
    Timeout,
)
from factlight._exports import claim_review, write_csv
from factlight._library import Feed, Library, LibraryFile, LibraryHit, LibraryImport, WikipediaSize
from factlight._request import (
    Badge,
    Batch,
    CheckRequest,
    Depth,
    Document,
    Feedback,
    Kind,
    Label,
    Post,
    Posts,
    Recheck,
    Verdict,
)
from factlight._result import (
    Check,
    CheckSummary,
    Citation,
    Claim,
    Copy,
    Coverage,
    Credentials,
    Evidence,
    EvidenceItem,
    Exchange,
    FactCheck,
    Final,
    Footage,
    FramePair,
    Health,
    ImageMatch,
    ImageReport,
    Item,
    Judgement,
    ModelState,
    Notice,
    Outcome,
    Panel,
    Persuasion,
    PostMatch,
    Problem,
    Quote,
    Rating,
    Scores,
    Screen,
    Sentence,
    Source,
    Span,
    TraceFrame,
    Triple,
    Upload,
    Usage,
    WeighedClaim,
    WeighedWord,
)
from factlight._setup import Setup, SetupChanges
from factlight._version import __version__

if TYPE_CHECKING:
    from factlight._async_client import AsyncClient
    from factlight._client import Client
else:

    def __getattr__(name: str) -> type:
        """httpx and asyncio take most of an import's time, so each client is loaded when it is first named."""
        if module := {"Client": "_client", "AsyncClient": "_async_client"}.get(name):
            return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "ApiError",
    "AsyncClient",
    "Badge",
    "Batch",
    "Check",
    "CheckFailed",
    "CheckRequest",
    "CheckSummary",
    "Citation",
    "Claim",
    "Client",
    "ConnectionFailed",
    "Copy",
    "Coverage",
    "Credentials",
    "Depth",
    "Document",
    "Evidence",
    "EvidenceItem",
    "Exchange",
    "FactCheck",
    "FactlightError",
    "Feed",
    "Feedback",
    "Final",
    "Footage",
    "FramePair",
    "Health",
    "ImageMatch",
    "ImageReport",
    "InvalidRequest",
    "Item",
    "Judgement",
    "Kind",
    "Label",
    "Library",
    "LibraryFile",
    "LibraryHit",
    "LibraryImport",
    "ModelState",
    "NotAllowed",
    "NotFound",
    "Notice",
    "Outcome",
    "Panel",
    "Persuasion",
    "Post",
    "PostMatch",
    "Posts",
    "Problem",
    "Quote",
    "RateLimited",
    "Rating",
    "Recheck",
    "Scores",
    "Screen",
    "Sentence",
    "ServerError",
    "Setup",
    "SetupChanges",
    "Source",
    "Span",
    "Timeout",
    "TraceFrame",
    "Triple",
    "Upload",
    "Usage",
    "Verdict",
    "WeighedClaim",
    "WeighedWord",
    "WikipediaSize",
    "__version__",
    "claim_review",
    "write_csv",
]
