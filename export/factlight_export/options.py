"""The options of `factlight train`, `export`, `eval` and `build`."""

import argparse
from pathlib import Path
from typing import get_args

from factlight import Depth
from factlight_export.evaluation.ablations import ABLATIONS
from factlight_export.video.recipe import PRESETS, SWITCHES
from factlight_server.models.catalog import SPECS


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _whole(text: str) -> int:
    return 0 if text == "0" else _positive(text)


def _share(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return float(text)


def _error_rate(text: str) -> float:
    if _share(text) > 0.5:
        raise argparse.ArgumentTypeError(f"{text!r} is over 0.5")
    return float(text)


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.partition("=")
    return name, float(weight)


def _label_map(text: str) -> dict[str, str]:
    pairs = [pair.rpartition("=") for pair in text.split(",") if pair.strip()]
    meanings = {name.strip(): meaning.strip().lower() for name, _, meaning in pairs}
    if len(meanings) != len(pairs) or not all(meanings) or not {*meanings.values()} <= {"real", "fake", "other"}:
        raise argparse.ArgumentTypeError("give each class once, as CLASS=real, CLASS=fake or CLASS=other")
    return meanings


def command_line() -> argparse.ArgumentParser:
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
    option("--serve-tokens", type=_positive, help="tokens read when served (default: 128)")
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
    option("files", nargs="+", type=Path, metavar="FILE", help="rows with `claim`, `evidence`, and `stance` or `label`")
    option("--out", type=Path, required=True, help="folder for the checkpoint and the trained weights")
    option("--base", help="an NLI model, by hub name or folder (default: DeBERTa-v3-large-mnli-fever-anli-ling-wanli)")
    option("--multilingual", action="store_true", help="tune the model for other languages, which has another base")
    option("--per-label", type=_positive, default=1100, help="the most rows of each stance to use (default: 1100)")
    option("--long-share", type=_share, default=1, help="use only this share of the long passages, which are slow")

    _add_video_options(targets.add_parser("video", help="train HyperClaim; the same command resumes"))

    for name, purpose, rows in (
        ("rule", "fit the evidence stage's decision", "claims with `label` and `evidence`"),
        ("judge", "fit how far an LLM's judge is trusted", "the checks.jsonl of `factlight eval --depth panel --out`"),
    ):
        option = targets.add_parser(name, help=purpose).add_argument
        option("files", nargs="+", type=Path, metavar="FILE", help=rows)
        option("--out", type=Path, required=True, help="the JSON file to write")
        for sign in ("tick", "cross"):
            option(
                f"--{sign}-error",
                type=_error_rate,
                default=0.25,
                help=f"the most that a {sign} may risk (default: 0.25)",
            )
        if name == "rule":
            option("--library", type=Path, nargs="+", default=[], metavar="FILE", help="for rows with no `evidence`")
            option(
                "--wrong-share",
                type=_share,
                default=0.05,
                help="the most of a file's true claims to cross, and of its false ones to tick (default: 0.05)",
            )

    option = targets.add_parser("questions", help="fit how a yes-or-no question becomes a statement").add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="English claims or articles")
    option("--out", type=Path, required=True, help="the .npy file to write")

    option = targets.add_parser(
        "wording", help="fit the models that spot debunks and planted instructions, and read ratings"
    ).add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="articles with `title` and `text`, as ordinary examples")
    option("--out", type=Path, required=True, help="folder for the trained weights")

    for name, purpose, rows in (
        ("persuasion", "train the tagger of persuasive wording", "rows with `text` and `spans`"),
        ("sentences", "train the model that picks what is worth checking", "rows with `checkable`, articles, claims"),
    ):
        option = targets.add_parser(name, help=f"{purpose}; the same command resumes").add_argument
        option("files", nargs="+", type=Path, metavar="FILE", help=rows)
        option("--out", type=Path, required=True, help="folder for the checkpoint and the trained weights")

    option = targets.add_parser("final", help="train the final classifier; the same command resumes").add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="rows with `label`, `title` and `justification`")
    option("--out", type=Path, required=True, help="folder for the checkpoint and the trained weights")
    option("--base", help="a BERT- or RoBERTa-style model, by hub name or folder (default: DistilRoBERTa)")
    option("--blind", action="store_true", help="leave the justifications out, for `eval --rationale`")

    option = targets.add_parser("confidence", help="calibrate the confidence of the panel's verdicts").add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="the checks.jsonl of `factlight eval --out`")
    option("--out", type=Path, required=True, help="the JSON file to write")

    option = targets.add_parser(
        "distil", help="learn from the panel and from readers, and switch on a gain"
    ).add_argument
    option("model", choices=["final", "screen"])
    option("files", nargs="*", type=Path, metavar="FILE", help="labelled rows to add to the store's")
    option("--guard", type=Path, action="append", default=[], metavar="FILE", help="rows that it must do no worse on")
    option("--learning-rate", type=_share, default=3e-4, help="default: 3e-4")
    option("--tolerance", type=float, help="as for `export`")
    targets.add_parser("rollback", help="undo the last switch by `distil`").add_argument(
        "model", choices=["final", "screen"]
    )

    export = commands.add_parser("export")
    export.add_argument(
        "trained",
        help="a folder written by `factlight train`, or `screen`, `stance` or `video` for the shipped model; "
        "with --label-map, any classifier",
    )
    export.add_argument(
        "--label-map", type=_label_map, metavar="CLASS=real,CLASS=fake", help="what each class means, or `other`"
    )
    export.add_argument(
        "--calibrate", type=Path, action="append", default=[], metavar="FILE", help="labelled rows that it has not seen"
    )
    export.add_argument("--out", type=Path, required=True, help="the model folder to make")
    export.add_argument(
        "--precision",
        choices=["auto", "int8", "int8-blocks", "fp32", "fp16"],
        default="auto",
        help="default: the first of int8, int8-blocks and fp32 that agrees with torch; fp16 is for a GPU",
    )
    export.add_argument(
        "--tolerance", type=float, help="the largest gap to torch's probabilities (default: 0.05, and 0.01 on average)"
    )

    build = commands.add_parser("build")
    build.add_argument("names", nargs="+", choices=list(SPECS))
    build.add_argument("--models", type=Path, help="default: FACTLIGHT_MODELS")
    build.add_argument("--llm-model", help="default: FACTLIGHT_LLM_MODEL")

    option = commands.add_parser("eval").add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="rows as for `factlight check`, with a `label`")
    option("--depth", choices=get_args(Depth), help="default: screen for articles and videos, evidence for claims")
    option("--library", type=Path, nargs="*", metavar="FILE", help="use a library of only these files, or an empty one")
    option("--without-evidence", action="store_true", help="leave out the rows' own `evidence`, so it has to be found")
    option("--limit", type=_positive, help="only the first rows of each file")
    option("--by", action="append", default=[], metavar="COLUMN", help="also report for each value of a column")
    option("--pool", action="store_true", help="also report all files together")
    option("--against", metavar="COLUMN", help="compare with another system's verdicts in this column")
    option("--ablate", nargs="*", choices=ABLATIONS, metavar="NAME", help=f"of {', '.join(ABLATIONS)} (default: all)")
    option("--screen", type=Path, action="append", metavar="FOLDER", help="a screen for a cross-domain table")
    option("--rationale", type=Path, metavar="FOLDER", help="a blind final classifier, to get REV, LAS and utility")
    option("--out", type=Path, help="a folder for the checks and a report with plots; the same command resumes")
    option("--json", action="store_true", help="print one report a line")
    return parser


def _add_video_options(video: argparse.ArgumentParser) -> None:
    option = video.add_argument
    option("files", nargs="+", type=Path, metavar="FILE", help="FakeSV, FakeTT, FakeVV, or rows with a `video`")
    option("--out", type=Path, required=True, help="folder for the checkpoints and the trained weights")
    option("--videos", type=Path, metavar="FOLDER", help="where the videos are (default: beside each file)")
    option("--preset", choices=list(PRESETS), default="default", help="`paper` is Table 9, and wants a GPU")
    option("--encoder", choices=["siglip", "qwen"], help="default: the preset's")
    option("--base", help="other weights for that encoder, by hub name or folder")
    option("--labels", choices=["mismatch", "authenticity"], help="default: authenticity, if any row is fake")
    option("--switch", choices=SWITCHES, action="append", default=[], help="an ablation")
    option("--epochs", type=_positive, help="of stage 1, the head (default: the preset's)")
    option("--lora-epochs", type=_whole, help="of stage 2, the encoder; 0 leaves it out (default: the preset's)")
    option("--measure", type=Path, action="append", default=[], metavar="FILE", help="also report on these rows")
    option("--seed", type=int)


def names_shipped_model(options: argparse.Namespace) -> bool:
    """A folder of that name comes first."""
    is_known = options.command == "export" and options.trained in ("screen", "stance", "video")
    return is_known and not options.label_map and not Path(options.trained).exists()
