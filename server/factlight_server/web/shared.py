"""`/shared/{token}`: a report for anyone who has its address, and its card for previews. It runs no script."""

import asyncio
import io
import json
import re
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from anyascii import anyascii
from jinja2 import Environment
from litestar import MediaType, Request, Response, Router, get
from litestar.di import NamedDependency
from litestar.exceptions import NotFoundException
from litestar.params import FromPath
from PIL import Image, ImageDraw

from factlight import Check, claim_review
from factlight_server.check.public import without_own_sources
from factlight_server.service.service import Service
from factlight_server.store.filing import badge_of
from factlight_server.store.rulings import rating_words

_FOLDER = Path(__file__).parent
_PAGE = Environment(autoescape=True).from_string((_FOLDER / "shared.html.jinja").read_text(encoding="utf-8"))
_WORDS = json.loads((_FOLDER / "static" / "locales" / "en.json").read_bytes())
_INKS = {"good": "#115c31", "bad": "#9d1b1b", "caution": "#744400", "calm": "#1b4a86", "plain": "#3c4453"}
_CARD, _MARGIN = (1200, 630), 70


class _Look(NamedTuple):
    sign: str
    tone: str
    label: str


_WEIGHED = {"real": ("✓", "good", "supported"), "fake": ("✕", "bad", "contradicted")}
_BY_ONE = {"real": ("✓", "calm", "one_supports"), "fake": ("✕", "caution", "one_contradicts")}
_SCREENED = {"real": ("≈", "calm", "reads_real"), "fake": ("!", "caution", "reads_fake")}
_WARNINGS = {"satire": "satire", "claim_contradicted": "part_contradicted", "footage_mismatch": "mismatch"}


def address_of(request: Request[Any, Any, Any], service: Service, token: str) -> str:
    return f"{service.settings.public_url or str(request.base_url).rstrip('/')}/shared/{token}"


@get("/{token:str}", media_type=MediaType.HTML)
async def shared_report(
    service: NamedDependency[Service], request: Request[Any, Any, Any], token: FromPath[str]
) -> str:
    check, url = await asyncio.to_thread(_shared_check, service, token), address_of(request, service, token)
    review = claim_review(check, author=service.settings.desk if check.ruling else "Factlight")
    return _PAGE.render(
        check=check,
        title=_title(check),
        look=_look(check),
        reason=re.sub(r" ?\[\d+\]", "", check.justification),
        machine=check.machine
        and _WORDS[f"opinion.{'uncertain' if check.machine.basis == 'screen' else check.machine.verdict}"],
        url=url,
        review=review and review | {"url": url, "identifier": token},
    )


@get("/{token:str}/card.png")
async def shared_card(service: NamedDependency[Service], token: FromPath[str]) -> Response[bytes]:
    return Response(await asyncio.to_thread(lambda: _card(_shared_check(service, token))), media_type="image/png")


def _shared_check(service: Service, token: str) -> Check:
    shared = service.shares.by_token(token)
    subject, check = (
        (service.checks.subject(shared.check_id), service.checks.get(shared.check_id)) if shared else (None, None)
    )
    if not (shared and subject and check):
        raise NotFoundException("No report is shared at this address. It may have been withdrawn.")
    return check if shared.own_sources else without_own_sources(subject, check)


def _title(check: Check) -> str:
    claim = check.ruling.claim if check.ruling else check.own_claim
    return claim or check.title or check.first_words or (check.claim.text if check.claim else _WORDS["home.untitled"])


def _look(check: Check) -> _Look:
    if check.ruling:
        sign, tone, _ = _WEIGHED.get(check.verdict, ("!", "caution", ""))
        return _Look(sign, tone, _WORDS["ruling.label"].format(rating=rating_words(check.ruling.rating or "")))
    badge, codes = badge_of(check), {one.code for one in check.warnings}
    looks = _SCREENED if check.basis == "screen" else _BY_ONE if check.single_source else _WEIGHED
    warning = next((state for code, state in _WARNINGS.items() if code in codes), "satire")
    others = {"warning": ("!", "caution", warning), "checked_before": ("!", "caution", "checked_before")}
    sign, tone, state = (looks | others).get(badge, ("?", "plain", "unverified"))
    return _Look(sign, tone, _WORDS[f"state.{state}"])


def _card(check: Check) -> bytes:
    """The verdict comes first, so that a preview does not spread the claim bare."""
    look, card, file = _look(check), Image.new("RGB", _CARD, "white"), io.BytesIO()
    draw = ImageDraw.Draw(card)
    draw.rectangle((0, 0, _CARD[0], 180), _INKS[look.tone])
    draw.text((_MARGIN, 90), look.label, "white", font_size=58, anchor="lm")
    # The font that comes with Pillow has only Latin letters.
    lines = textwrap.wrap(anyascii(_title(check)[:400]), 44, max_lines=4, placeholder=" ...")
    draw.multiline_text((_MARGIN, 235), "\n".join(lines), "#1b1f27", font_size=48, spacing=16)
    draw.text((_MARGIN, 560), f"Factlight, {check.checked_at:%d %B %Y}", _INKS["plain"], font_size=32, anchor="lm")
    card.save(file, "PNG")
    return file.getvalue()


shared_pages = Router(
    "/shared",
    route_handlers=[shared_report, shared_card],
    include_in_schema=False,
    response_headers={
        "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; frame-ancestors 'none'",
        # The address is the secret, and a report that is withdrawn must go at once.
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
    },
)
