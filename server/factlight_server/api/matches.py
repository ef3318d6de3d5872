"""`/v1/matches`."""

from litestar import post
from litestar.di import NamedDependency

from factlight import PostMatch, Posts
from factlight_server.api.access import Caller
from factlight_server.api.checks import BUSY, REFUSED, require_json_object
from factlight_server.service.service import Service


@post("/v1/matches", tags=["Library"], status_code=200, before_request=require_json_object, responses=REFUSED | BUSY)
async def match_posts(service: NamedDependency[Service], key: Caller, data: Posts) -> list[PostMatch]:
    """For each post, the fact checks and known pictures that match, and any outlet rated low. Nothing is stored."""
    return await service.match(data.posts, key)
