"""Google Cloud Vision: what an image shows, its text, and the pages that carry it."""

import asyncio
import time
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from factlight_server.extras import has_extra
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.search import gateway
from factlight_server.sources.search.gateway import Gateway, Response, SourceError
from factlight_server.sources.search.source import MAX_RESULTS, snippet
from factlight_server.text.screenshots import post_in

_FEATURES = ("WEB_DETECTION", "LABEL_DETECTION", "LANDMARK_DETECTION", "TEXT_DETECTION")
_MAX_ENTITIES = 10
_MAX_SECONDS = 60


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
        if not has_extra("vision"):
            raise SourceError("has no client", remedy="Install the `vision` extra: pip install '.[vision]'.")
        seen = await self.gateway.call_through(partial(asyncio.to_thread, self._annotate, jpeg), jpeg, _annotations)
        web = seen.web_detection
        described = [*seen.landmark_annotations, *web.web_entities, *seen.label_annotations]
        named = [*(guess.label for guess in web.best_guess_labels), *(one.description for one in described)]
        into.entities += list({name.lower(): name for name in named if name}.values())[:_MAX_ENTITIES]
        into.text = post_in(seen.text_annotations[0].description.splitlines()) if seen.text_annotations else ""
        # Not `visually_similar_images`: those are no copies.
        pages = web.pages_with_matching_images[:MAX_RESULTS]
        into.pages += [snippet(self.name, page.url, page.page_title, "", None) for page in pages if page.url]

    @cached_property
    def _client(self) -> Any:
        """The blocking one, since the async client speaks only gRPC. With a key it seeks no other credentials."""
        from google.cloud.vision import ImageAnnotatorClient

        return ImageAnnotatorClient(transport="rest", client_options={"api_key": self.key, "api_endpoint": self.url})

    def _annotate(self, jpeg: bytes) -> Response:
        from google.api_core.exceptions import GoogleAPICallError
        from google.protobuf.json_format import ParseError

        features = [{"type_": feature, "max_results": MAX_RESULTS} for feature in _FEATURES]
        seconds = min(_MAX_SECONDS, max(1, gateway.deadline.get() - time.monotonic()))
        try:
            # Left to itself it would keep trying for ten minutes. The gateway does the retrying.
            reply = self._client.batch_annotate_images(
                requests=[{"image": {"content": jpeg}, "features": features}], timeout=seconds, retry=None
            )
        except GoogleAPICallError as error:
            return Response(int(error.code or 500), getattr(error.response, "headers", {}), b"")
        except ParseError as error:
            raise SourceError("sent a reply that could not be read") from error
        except OSError as error:
            raise SourceError("could not be reached") from error
        return Response(200, {}, type(reply).serialize(reply))


def _annotations(content: bytes) -> Any:
    from google.cloud.vision import BatchAnnotateImagesResponse

    if not (responses := BatchAnnotateImagesResponse.deserialize(content).responses):
        raise SourceError("sent a reply that could not be read")
    seen = responses[0]
    # A failed image comes with status 200. Annotations beside an error are still valid.
    if seen.error.code and not any(
        (seen.label_annotations, seen.landmark_annotations, seen.text_annotations, seen.web_detection)
    ):
        raise SourceError("could not examine the image")
    return seen
