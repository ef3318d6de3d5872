"""The application."""

from litestar import Litestar
from litestar.di import Provide

from factlight_server.api.access import Access
from factlight_server.api.checks import CheckRoutes
from factlight_server.api.errors import MAX_BODY_BYTES, problem_response
from factlight_server.api.examples import list_examples
from factlight_server.api.health import get_health
from factlight_server.api.openapi import openapi_config, swagger_assets
from factlight_server.api.videos import get_video, upload_video
from factlight_server.service import Service
from factlight_server.web.routes import pages


def create_app(service: Service) -> Litestar:
    return Litestar(
        route_handlers=[CheckRoutes, upload_video, get_video, get_health, list_examples, pages, swagger_assets],
        dependencies={"service": Provide(lambda: service, sync_to_thread=False)},
        middleware=[Access(service.settings.api_key)],
        exception_handlers={Exception: problem_response, 500: problem_response},
        request_max_body_size=MAX_BODY_BYTES,
        openapi_config=openapi_config,
        logging_config=None,
    )
