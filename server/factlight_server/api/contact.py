"""`/v1/contact`."""

import asyncio
from typing import Annotated

from litestar import put
from litestar.di import NamedDependency
from msgspec import Meta, Struct

from factlight_server.api.access import Caller, require_operator
from factlight_server.api.checks import REFUSED, require_json_object
from factlight_server.service.service import Service


class Contact(Struct):
    contact: Annotated[str, Meta(max_length=200, description="An e-mail address or a web address. Empty removes it.")]


@put("/v1/contact", tags=["Server"], status_code=204, before_request=require_json_object, responses=REFUSED)
async def set_contact(service: NamedDependency[Service], key: Caller, data: Contact) -> None:
    """Stores how outside sources can reach whoever runs this server. Only the operator may set it."""
    require_operator(key, to="set the contact")
    await asyncio.to_thread(service.set_contact, data.contact)
