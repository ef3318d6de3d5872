"""The `factlight` command. Each command imports what it needs, so that a missing extra can be named."""

import io
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module

from factlight import FactlightError
from factlight_server.cli.options import EXPORT_COMMANDS, command_line
from factlight_server.errors import InvalidInput, UserError, is_full_disk
from factlight_server.extras import require_extra
from factlight_server.text.safety import printable


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    print_in_utf8()
    try:
        if arguments and arguments[0] in EXPORT_COMMANDS:
            return _hand_over([sys.executable, "-m", "factlight_export", *arguments])
        options = command_line().parse_args(arguments)
        if not getattr(options, "server", None):
            require_extra("server", f"`factlight {options.command}`")
        return int(import_module(f"{__name__}.{options.command}").run(options))
    except (Exception, KeyboardInterrupt) as error:
        return report(error)


def print_in_utf8() -> None:
    """On Windows, output sent to a file would be in the legacy code page, which lacks most characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")


def report(error: BaseException) -> int:
    """Prints the error as one line and gives the exit code. A fault of Factlight's own is raised again."""
    if isinstance(error, KeyboardInterrupt | BrokenPipeError):
        return 130
    if is_full_disk(error):
        message = "Nothing more can be written: the disk may be full. Free some space, and run the command again."
    elif isinstance(error, UserError | FactlightError):
        message = str(error)
    elif type(error).__name__ == "OperationalError":
        message = f"The database does not answer: {getattr(error, 'orig', error)}"
    else:
        raise error
    print(f"factlight: {printable(message)}", file=sys.stderr)
    return 2 if isinstance(error, InvalidInput) else 1


def _hand_over(command: list[str]) -> int:
    """The command takes this process's place, so that a signal to it ends the work too. Windows has no such call."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    return subprocess.call(command)
