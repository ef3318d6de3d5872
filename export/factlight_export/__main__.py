"""`factlight train`, `export`, `eval` and `build`."""

import argparse
import signal
import sys
import warnings
from pathlib import Path
from typing import get_args

from factlight import Depth
from factlight_server.cli import report
from factlight_server.errors import UserError
from factlight_server.extras import require_extra


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    # So that unfinished folders are cleared away when the server that started a build stops.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        require_extra("server", f"`factlight {options.command}`")
        if options.command == "eval":
            from factlight_export.evaluation.command import evaluate

            evaluate(options)
        else:
            require_extra("export", f"`factlight {options.command}`")
            # Tracing and deprecation notices would bury the progress lines.
            warnings.simplefilter("ignore")
            from factlight_export.commands import run

            run(options)
    except (UserError, KeyboardInterrupt, BrokenPipeError) as error:
        return report(error)
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _share(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return float(text)


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.partition("=")
    return name, float(weight)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("factlight")
    commands = parser.add_subparsers(dest="command", required=True)
    targets = commands.add_parser("train").add_subparsers(dest="target", required=True)

    text = targets.add_parser("text", help="train the screen; run the same command again to resume")
    option = text.add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="rows with `label` and `title` or `text`")
    option("--out", type=Path, required=True, help="folder for the checkpoint and the trained weights")
    option("--base", help="a BERT- or RoBERTa-style model, by hub name or folder (default: DistilRoBERTa)")
    option("--full", action="store_true", help="tune every weight instead of a LoRA adapter")
    option("--rank", type=_positive, help="LoRA rank (default: 16)")
    option("--frozen-layers", type=int, help="lower layers that get no adapter (default: 1)")
    option(
        "--pass-tokens",
        type=_positive,
        nargs="+",
        metavar="N",
        help="tokens read in each pass (default: 160 256)",
    )
    option("--serve-tokens", type=_positive, help="tokens read when served (default: 256)")
    option("--batch-size", type=_positive, help="default: 16")
    option("--learning-rate", type=_share, help="default: 6e-4, or 3e-5 with --full")
    option(
        "--weight",
        type=_weight,
        action="append",
        default=[],
        metavar="NAME=TIMES",
        help="repeat or thin a file",
    )
    option("--leave-out", action="append", default=[], metavar="PUBLISHER", help="use only for calibration")
    option("--calibration-share", type=_share, help="share of rows held out (default: 0.14)")
    option("--error-rate", type=_share, help="how often a sure screen may be wrong (default: 0.05)")
    option("--false-alarm-rate", type=_share, help="share of an all-real file called fake (default: 0.003)")
    option("--seed", type=int)

    option = targets.add_parser("stance", help="tune the stance model; the same command resumes").add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="rows with `claim`, `evidence` and `stance`")
    option("--out", type=Path, required=True, help="folder for the checkpoint and the trained weights")
    option("--base", help="an NLI model, by hub name or folder (default: DeBERTa-v3-base-mnli-fever-anli)")
    option("--per-label", type=_positive, default=1100, help="the most rows of each stance to use (default: 1100)")

    rule = targets.add_parser("rule", help="fit the evidence rule's thresholds")
    rule.add_argument("files", nargs="+", type=Path, metavar="FILE", help="claims with `label` and `evidence`")
    rule.add_argument("--out", type=Path, required=True, help="the JSON file to write")

    export = commands.add_parser("export")
    export.add_argument("trained", type=Path, help="a folder written by `factlight train`")
    export.add_argument("--out", type=Path, required=True, help="the model folder to make")
    export.add_argument("--tolerance", type=float, help="the largest gap to torch's probabilities (default: 0.15)")

    build = commands.add_parser("build")
    build.add_argument("names", nargs="+", choices=["screen", "encoder", "stance", "llm"])
    build.add_argument("--models", type=Path, help="default: FACTLIGHT_MODELS")
    build.add_argument("--llm-model", help="default: FACTLIGHT_LLM_MODEL")

    option = commands.add_parser("eval").add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="rows as for `factlight check`, with a `label`")
    option("--depth", choices=get_args(Depth), help="default: screen for articles, evidence for claims")
    option("--limit", type=_positive, help="only the first rows of each file")
    option("--by", action="append", default=[], metavar="COLUMN", help="also report for each value of a column")
    option("--pool", action="store_true", help="also report all files together")
    option("--against", metavar="COLUMN", help="compare with another system's verdicts in this column")
    option("--json", action="store_true", help="print one report a line")
    return parser


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
