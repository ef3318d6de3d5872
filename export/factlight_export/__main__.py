"""`factlight train`, `export`, `eval` and `build`."""

import logging
import signal
import sys
import warnings

from factlight_export.options import command_line, names_shipped_model
from factlight_server.cli import print_in_utf8, report
from factlight_server.extras import require_extra


def main(arguments: list[str]) -> int:
    print_in_utf8()
    options = command_line().parse_args(arguments)
    # So that unfinished folders are cleared away when the server that started a build stops.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        require_extra("server", f"`factlight {options.command}`")
        if options.command == "eval":
            from factlight_export.evaluation.command import evaluate

            evaluate(options)
        elif options.command == "build" or names_shipped_model(options):
            from factlight_export.shipped_commands import run_shipped

            run_shipped(options)
        else:
            require_extra("export", f"`factlight {options.command}`")
            # Tracing and deprecation notices would bury the progress lines.
            warnings.simplefilter("ignore")
            logging.disable(logging.WARNING)
            from factlight_export.commands import run

            run(options)
    except (Exception, KeyboardInterrupt) as error:
        return report(error)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
