"""Google Cloud Vision, by its REST route: what an image shows, its text, and the pages that carry it."""

import base64
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from factlight_server.evidence.candidates import Candidate
from factlight_server.search.gateway import Gateway, SourceError
from factlight_server.search.source import MAX_RESULTS, snippet

_FEATURES = ("WEB_DETECTION", "LABEL_DETECTION", "LANDMARK_DETECTION", "TEXT_DETECTION")
_MAX_ENTITIES = 10


class _Named(Struct):
    description: str = ""
    label: str = ""


class _Page(Struct, rename="camel"):
    url: str = ""
    page_title: str = ""


class _Web(Struct, rename="camel"):
    best_guess_labels: list[_Named] = []
    web_entities: list[_Named] = []
    # Not `visuallySimilarImages`: those are no copies.
    pages_with_matching_images: list[_Page] = []


class _Status(Struct):
    code: int = 0


class _Annotations(Struct, rename="camel"):
    web_detection: _Web = msgspec.field(default_factory=_Web)
    label_annotations: list[_Named] = []
    landmark_annotations: list[_Named] = []
    text_annotations: list[_Named] = []
    error: _Status = msgspec.field(default_factory=_Status)

    def __post_init__(self) -> None:
        # A failed image comes with status 200. Annotations beside an error are still valid.
        found = self.label_annotations or self.landmark_annotations or self.text_annotations
        if self.error.code and not found and self.web_detection == _Web():
            raise SourceError("could not examine the image")


class _Reply(Struct):
    responses: list[_Annotations]


@dataclass
class Sighting:
    entities: list[str] = field(default_factory=list)
    text: str = ""
    pages: list[Candidate] = field(default_factory=list)


@dataclass
class Vision:
    gateway: Gateway
    url: str
    key: str
    name: str = "google_vision"

    async def examine(self, jpeg: bytes, into: Sighting) -> None:
        features = [{"type": feature, "maxResults": MAX_RESULTS} for feature in _FEATURES]
        body = {"requests": [{"image": {"content": base64.b64encode(jpeg).decode()}, "features": features}]}
        url, headers = f"{self.url}/v1/images:annotate", {"x-goog-api-key": self.key}
        for seen in (await self.gateway.call(_Reply, url, headers=headers, body=body)).responses[:1]:
            web = seen.web_detection
            named = [*web.best_guess_labels, *seen.landmark_annotations, *web.web_entities, *seen.label_annotations]
            words = {name.lower(): name for one in named if (name := one.description or one.label)}
            into.entities += list(words.values())[:_MAX_ENTITIES]
            into.text = seen.text_annotations[0].description if seen.text_annotations else ""
            pages = web.pages_with_matching_images[:MAX_RESULTS]
            into.pages += [snippet(self.name, page.url, page.page_title, "", None) for page in pages if page.url]
