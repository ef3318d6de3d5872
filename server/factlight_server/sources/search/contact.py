"""How outside sources can reach whoever runs this installation. Wikimedia refuses callers who give none."""

import re

import httpx

from factlight import __version__
from factlight_server.errors import InvalidInput

# Empty once a person has been asked and gave none.
CONTACT_NOTE = "contact"
HOW_TO_GIVE_ONE = "Give it your e-mail address or site with `factlight sources contact ADDRESS`, or FACTLIGHT_CONTACT."

_MAX_CHARS = 200
_ADDRESS = re.compile(r"^(?:[\w.+'=-]+@|https?://)[\w-]+(?:\.[\w-]+)+(?:[:/][\w./~%@:?=&#+-]*)?", re.ASCII)


def valid_contact(typed: str) -> str:
    contact = re.sub(r"^www\.", "https://www.", typed.strip().removeprefix("mailto:"))
    if contact and (len(contact) > _MAX_CHARS or not _ADDRESS.fullmatch(contact)):
        raise InvalidInput("A contact is an e-mail address, or a web address that starts with https://.")
    return contact


def user_agent(contact: str | None) -> str:
    named = f" ({re.sub(r'[^ -~]', '', contact)})" if contact else ""
    return f"Factlight/{__version__}{named} httpx/{httpx.__version__}"
