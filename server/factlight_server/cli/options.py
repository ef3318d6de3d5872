"""The commands and their options."""

import argparse
from pathlib import Path
from typing import get_args

from factlight import Depth, __version__

# These run in a process of their own, which parses their options.
EXPORT_COMMANDS = {
    "train": "train a model, distil the panel into one, or fit the rule and the confidence",
    "export": "turn a trained model into an ONNX model folder",
    "eval": "measure accuracy, coverage and calibration on labelled rows",
    "build": "build a shipped model now instead of on first use",
}
_FORMATS = ("text", "json", "csv", "claimreview")


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("factlight", description="Checks whether an article, a claim or a video holds up.")
    parser.add_argument("--version", action="version", version=f"factlight {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="run the server")
    serve.add_argument("--host", default="127.0.0.1", help="any other than loopback needs a key")
    serve.add_argument("--port", type=int, default=8787)
    serve.add_argument("--no-jobs", action="store_true", help="only screen, and leave later stages to workers")

    worker = commands.add_parser("worker", help="run the jobs of servers that share its database")
    worker.add_argument("--metrics-port", type=int, help="serve Prometheus metrics on this port")
    worker.add_argument("--host", default="127.0.0.1", help="the address for the metrics")
    _add_key_actions(commands.add_parser("keys", help="manage API keys"))

    check = commands.add_parser("check", help="check pages, claims or files; needs no running server")
    check.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a URL, a quoted claim, or an HTML, text, PDF, Word, image, video, sound, CSV or JSON-lines file",
    )
    check.add_argument("--title", help="what a video or a picture is said to show")
    check.add_argument(
        "--depth", choices=get_args(Depth), help="the last stage to run (default: auto, or evidence with --evidence)"
    )
    check.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    check.add_argument(
        "--json", action="store_const", dest="format", const="json", help="one finished check a line, in input order"
    )
    check.add_argument("--server", metavar="URL", help="ask this server instead of loading the models")
    check.add_argument("--private", action="store_true", help="send nothing to an outside service")
    check.add_argument("--persuasion", action="store_true", help="mark persuasion techniques whatever the verdict")
    check.add_argument("--every-claim", action="store_true", help="check each sentence that is worth checking")
    check.add_argument("--question", help="the question that the text answers")
    check.add_argument("--made-on", metavar="DATE", help="when the claim was made, such as 2026-03-01")
    check.add_argument("--also-search", action="store_true", help="search outside although documents are sent")
    check.add_argument("--own-evidence-only", action="store_true", help="weigh only the documents that are sent")
    check.add_argument(
        "--evidence",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a text, page, PDF, Word file or table to weigh as a source; repeat it for more",
    )

    checks = commands.add_parser("checks", help="print the server's finished checks, newest first")
    checks.add_argument("ids", nargs="*", metavar="ID", help="default: all")
    checks.add_argument("--format", choices=_FORMATS, default="text", help="default: text")

    library = commands.add_parser("library", help="manage the fact checks, documents and pictures that are searched")
    actions = library.add_subparsers(dest="action", required=True)
    update = actions.add_parser("update", help="fetch a feed of fact checks, which a server then keeps fresh")
    update.add_argument(
        "url",
        nargs="?",
        metavar="URL",
        help="or a name that `list` offers; by default those fetched before, or Data Commons'",
    )
    wikipedia = actions.add_parser("wikipedia", help="download a copy of Wikipedia, or a newer one")
    wikipedia.add_argument("--language", default="en", help="such as en, es or de; default: en")
    wikipedia.add_argument(
        "--size",
        default="top_mini",
        help="top_mini (0.3 GB, the default), top_nopic (2.8), all_mini (13) or all_nopic (53)",
    )
    add = actions.add_parser("add", help="add or update files and folders")
    add.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    actions.add_parser("remove", help="take files, folders and feeds out").add_argument(
        "paths", nargs="+", metavar="PATH"
    )
    actions.add_parser("list", help="list the added files")
    actions.add_parser("search", help="show the documents found for a claim").add_argument("claim")

    _add_source_actions(commands.add_parser("sources", help="manage the ratings of outlets, and your contact"))
    option = commands.add_parser("mcp", help="offer the checks as tools to an AI assistant").add_argument
    option("--server", metavar="URL", help="ask this server instead of loading the models")
    option("--private", action="store_true", help="send nothing to an outside service")
    commands.add_parser("doctor", help="try each configured part, and say how to mend what fails")
    commands.add_parser("feedback", help="print readers' corrections as JSON lines that `train` and `eval` read")

    for name, purpose in EXPORT_COMMANDS.items():
        commands.add_parser(name, help=purpose)
    return parser


def _add_source_actions(sources: argparse.ArgumentParser) -> None:
    actions = sources.add_subparsers(dest="action", required=True)
    option = actions.add_parser(
        "import", help="read MBFC, CRED-1, Wikipedia's list, or any domain,rating table"
    ).add_argument
    option("files", nargs="+", type=Path, metavar="FILE")
    option("--name", help="the list's name, shown with its ratings (default: by its columns, else the file's name)")
    option("--date", help="when the list was made (default: today)")
    actions.add_parser("update", help="download the openly licensed lists")
    actions.add_parser("list", help="show the lists in use")
    actions.add_parser("remove", help="drop an imported list").add_argument("name")
    actions.add_parser("show", help="show how an address is rated, and by whom").add_argument("address")
    option = actions.add_parser("contact", help="show or set how outside sources can reach you").add_argument
    option("address", nargs="?", help="an e-mail address or a web address, or `none`")
    option = actions.add_parser("override", help="set your own rating, which outranks every list").add_argument
    option("address")
    option("rating", type=str.lower, choices=["high", "medium", "low", "satire", "none"])


def _add_key_actions(keys: argparse.ArgumentParser) -> None:
    actions = keys.add_subparsers(dest="action", required=True)
    option = actions.add_parser("add", help="make a key and print it, once").add_argument
    option("name")
    option("--per-minute", type=int, default=600, metavar="N", help="checks and uploads a minute (default: 600)")
    option("--llm-calls", type=int, default=1000, metavar="N", help="LLM calls a day (default: 1000)")
    option("--editor", action="store_true", help="let it set rulings, which every key's checks then get")
    option = actions.add_parser("editor", help="let a key set rulings, or stop that").add_argument
    option("name")
    option("may", choices=["yes", "no"])
    actions.add_parser("list", help="show the keys, their limits and today's LLM calls")
    actions.add_parser("revoke", help="stop a key from working").add_argument("name")
    actions.add_parser("remove", help="delete a key and all its checks").add_argument("name")
    actions.add_parser("open", help="stop asking for keys on loopback, once all are removed")
