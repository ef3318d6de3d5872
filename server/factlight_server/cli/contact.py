"""Asks a person at a terminal, once, for the contact that Wikimedia requires."""

import os
import sys

from sqlalchemy import Engine

from factlight_server.errors import InvalidInput
from factlight_server.settings import Settings
from factlight_server.sources.search.contact import CONTACT_NOTE, valid_contact
from factlight_server.sources.search.registry import WIKIMEDIA
from factlight_server.store.notes import Notes

_WHY = (
    "Wikipedia and Wikidata answer only callers who say how they can be reached. What you give here is sent to the "
    "outside sources, and to the sites whose pages are fetched."
)


def ask_for_contact(settings: Settings, store: Engine) -> None:
    notes, is_needed = Notes(store), not settings.contact and set(WIKIMEDIA) & set(settings.source_names)
    if not (is_needed and has_a_person()) or notes.get(CONTACT_NOTE) is not None:
        return
    print(_WHY, file=sys.stderr)
    while True:
        print("Your e-mail address or site (Enter for none): ", end="", file=sys.stderr, flush=True)
        try:
            notes.put(CONTACT_NOTE, valid_contact(sys.stdin.readline()))
        except InvalidInput as error:
            print(error, file=sys.stderr)
        else:
            print("`factlight sources contact ADDRESS` changes it.", file=sys.stderr)
            return


def has_a_person() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    # A job in the shell's background would be stopped by reading.
    try:
        return sys.platform == "win32" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:
        return True
