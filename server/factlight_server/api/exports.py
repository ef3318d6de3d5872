"""`/v1/exports`."""

import asyncio
import io
from typing import Annotated, Any

from litestar import Controller, Response, get
from litestar.di import NamedDependency
from litestar.params import QueryParameter

from factlight import Check, claim_review, write_csv
from factlight_server.api.access import Caller
from factlight_server.service.service import Service
from factlight_server.store.keys import Key, owner_id

Limit = Annotated[int, QueryParameter(ge=1, le=5000)]


class ExportRoutes(Controller):
    path = "/v1/exports"
    tags = ("Checks",)

    @get("/csv", media_type="text/csv")
    async def export_csv(self, service: NamedDependency[Service], key: Caller, limit: Limit = 1000) -> Response[bytes]:
        """The newest finished checks, for a spreadsheet."""
        table = io.StringIO()
        await asyncio.to_thread(write_csv, await _newest(service, key, limit), table)
        # Without the byte order mark, Excel misreads UTF-8.
        headers = {"Content-Disposition": 'attachment; filename="checks.csv"'}
        return Response(table.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")

    @get("/claimreview")
    async def export_claim_reviews(
        self, service: NamedDependency[Service], key: Caller, limit: Limit = 1000
    ) -> list[dict[str, Any]]:
        """ClaimReview markup for those of the newest finished checks that weighed evidence."""
        return [review for check in await _newest(service, key, limit) if (review := claim_review(check))]


async def _newest(service: Service, key: Key | None, limit: int) -> list[Check]:
    return await asyncio.to_thread(list, service.checks.finished(owner_id(key), limit))
