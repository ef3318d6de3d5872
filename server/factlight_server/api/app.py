"""The application."""

from typing import cast

from litestar import Litestar
from litestar.datastructures import State
from litestar.di import Provide
from litestar.types import ASGIApp, ControllerRouterHandler

from factlight_server.api.access import Access, key_of
from factlight_server.api.batch import create_batch
from factlight_server.api.checks import CheckRoutes, list_items
from factlight_server.api.desk import GroupRoutes, RulingRoutes, ShareRoutes
from factlight_server.api.documents import read_documents
from factlight_server.api.errors import MAX_BODY_BYTES, problem_response
from factlight_server.api.examples import list_examples
from factlight_server.api.exports import ExportRoutes
from factlight_server.api.library import LibraryRoutes
from factlight_server.api.matches import match_posts
from factlight_server.api.openapi import openapi_config, swagger_assets
from factlight_server.api.operations import get_health, get_metrics, get_ready, recorded
from factlight_server.api.pairings import PairingRoutes
from factlight_server.api.setup import SetupRoutes
from factlight_server.api.stalls import with_body_deadline
from factlight_server.api.videos import get_video, upload_video
from factlight_server.api.webhooks import WebhookRoutes
from factlight_server.service.service import Service
from factlight_server.web.routes import pages
from factlight_server.web.shared import shared_pages


def create_app(service: Service, *, is_exposed: bool = False) -> ASGIApp:
    """`is_exposed` says that other machines can reach it."""
    api: list[ControllerRouterHandler] = [
        CheckRoutes,
        ExportRoutes,
        LibraryRoutes,
        RulingRoutes,
        ShareRoutes,
        GroupRoutes,
        WebhookRoutes,
        SetupRoutes,
        PairingRoutes,
        list_items,
        create_batch,
        match_posts,
        read_documents,
        upload_video,
        get_video,
        get_health,
        get_ready,
        get_metrics,
        list_examples,
    ]
    app = Litestar(
        route_handlers=[*api, pages, shared_pages, swagger_assets],
        dependencies={"service": Provide(lambda: service, sync_to_thread=False), "key": Provide(key_of)},
        state=State({"service": service}),
        middleware=[Access(service, is_exposed=is_exposed)],
        exception_handlers={Exception: problem_response, 500: problem_response},
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=openapi_config,
        logging_config=None,
    )
    return recorded(with_body_deadline(cast(ASGIApp, app), service.settings.stall_seconds))
