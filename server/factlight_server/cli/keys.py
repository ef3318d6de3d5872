"""`factlight keys`."""

import argparse
import sys

from factlight_server.errors import InvalidInput
from factlight_server.settings import read_settings
from factlight_server.store.checks import Checks
from factlight_server.store.database import open_store
from factlight_server.store.erasure import NOT_ERASED_YET, erase_deleted
from factlight_server.store.keys import Keys
from factlight_server.store.spending import Spending
from factlight_server.store.uploads import Uploads

_MAX_NAME_CHARS = 64
_MAX_LIMIT = 10**9


def run(options: argparse.Namespace) -> int:
    settings = read_settings()
    keys = Keys(store := open_store(settings))
    if options.action == "add":
        name = options.name.strip()
        if not (0 < len(name) <= _MAX_NAME_CHARS and name.isprintable()):
            raise InvalidInput(f"A key's name is 1 to {_MAX_NAME_CHARS} printable characters.")
        if not (1 <= options.per_minute <= _MAX_LIMIT and 0 <= options.llm_calls <= _MAX_LIMIT):
            raise InvalidInput(f"--per-minute is from 1, and --llm-calls from 0, to {_MAX_LIMIT:,}.")
        print(keys.add(name, options.per_minute, options.llm_calls, is_editor=options.editor))
        print("Copy it now: it is not stored. From here on, every caller needs a key.", file=sys.stderr)
    elif options.action == "editor":
        keys.set_editor(options.name, is_editor=options.may == "yes")
        print(f"{options.name} {'may now' if options.may == 'yes' else 'may not'} set rulings.")
    elif options.action == "revoke":
        keys.revoke(options.name)
        print(f"Revoked {options.name}. Its checks are kept.")
    elif options.action == "remove":
        checks = Checks(store)
        videos, deleted = checks.videos_of(keys.id_of(options.name)), keys.remove(options.name)
        for video in checks.unused(videos):
            Uploads(settings.home).remove(video)
        print(f"Removed {options.name}. Checks deleted with it: {deleted}.")
        if not erase_deleted(store):
            print(NOT_ERASED_YET, file=sys.stderr)
        if not keys.all():
            print("Callers still need a key. Make one, or run `factlight keys open`.", file=sys.stderr)
    elif options.action == "open":
        keys.stop_requiring()
        print("A server on loopback now needs no key, unless FACTLIGHT_API_KEY is set. A proxy would open it to all.")
    else:
        for key in keys.all():
            calls, _ = Spending(store, settings.llm_calls_per_day, settings.llm_tokens_per_day, key.id).today()
            limits = f"{key.checks_per_minute} checks a minute, {calls} of {key.llm_calls_per_day} LLM calls today"
            print(f"{key.name}{' (editor)' * key.is_editor}: {limits if key.digest else 'revoked'}")
    return 0
