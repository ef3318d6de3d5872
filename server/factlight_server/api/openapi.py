"""The OpenAPI document and its page, served with no request to another site."""

from importlib.resources import files

from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import SwaggerRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.static_files import create_static_files_router

from factlight import __version__

_ASSETS = "/swagger"

swagger_assets = create_static_files_router(_ASSETS, [str(files("swagger_ui") / "static")], name="swagger")

openapi_config = OpenAPIConfig(
    title="Factlight",
    version=__version__,
    use_handler_docstrings=True,
    operation_id_creator=lambda handler, _method, _path: handler.handler_name,
    components=Components(security_schemes={"key": SecurityScheme(type="http", scheme="bearer")}),
    security=[{}, {"key": []}],
    render_plugins=[
        SwaggerRenderPlugin(
            path="/",
            favicon='<link rel="icon" href="data:,">',
            js_url=f"{_ASSETS}/swagger-ui-bundle.js",
            css_url=f"{_ASSETS}/swagger-ui.css",
            standalone_preset_js_url=f"{_ASSETS}/swagger-ui-standalone-preset.js",
        )
    ],
)
