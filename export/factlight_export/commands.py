"""The commands that need torch."""

import argparse
from functools import reduce
from pathlib import Path

import transformers
from msgspec.structs import replace

from factlight import Verdict
from factlight_export.confidence_fitting import fit_confidence
from factlight_export.distil.loop import distil, roll_back
from factlight_export.final.train import train_final
from factlight_export.judge_fitting import fit_judge_on
from factlight_export.onnx_models.trained import export_trained
from factlight_export.question_fitting import fit_questions
from factlight_export.rule_fitting import fit_rule_on
from factlight_export.stance.train import train_stance
from factlight_export.standalone.folder import CARD
from factlight_export.taggers.persuasion import train_persuasion
from factlight_export.taggers.sentences import train_sentences
from factlight_export.text.foreign import export_foreign
from factlight_export.text.recipe import Recipe
from factlight_export.text.train import train_text
from factlight_export.video.datasets import read_clips
from factlight_export.video.recipe import PRESETS, switched
from factlight_export.video.train import train_video
from factlight_export.wording.train import train_wording
from factlight_server.errors import InvalidInput
from factlight_server.models.manifest import read_manifest
from factlight_server.settings import read_settings
from factlight_server.text.language import is_english

_FULL_LEARNING_RATE = 3e-5


def run(options: argparse.Namespace) -> None:
    transformers.logging.set_verbosity_error()
    if options.command == "export":
        _export(options)
    elif options.target == "rule":
        risks: dict[Verdict, float] = {"real": options.tick_error, "fake": options.cross_error}
        fit_rule_on(options.files, options.library, options.out, risks, options.wrong_share)
    elif options.target == "questions":
        fit_questions(options.files, options.out)
    elif options.target == "judge":
        fit_judge_on(options.files, options.out, options.tick_error, options.cross_error)
    elif options.target == "wording":
        train_wording(options.files, options.out)
    elif options.target == "persuasion":
        train_persuasion(options.files, options.out)
    elif options.target == "sentences":
        train_sentences(options.files, options.out)
    elif options.target == "confidence":
        fit_confidence(options.files, options.out)
    elif options.target == "distil":
        distil(read_settings(), options.model, options.files, options.guard, options.learning_rate, options.tolerance)
    elif options.target == "rollback":
        roll_back(read_settings(), options.model)
    else:
        if options.target == "stance":
            train_stance(
                options.files,
                options.out,
                _base(options),
                options.per_label,
                options.long_share,
                multilingual=options.multilingual,
            )
        elif options.target == "final":
            train_final(options.files, options.out, _base(options), blind=options.blind)
        elif options.target == "video":
            _train_video(options)
        else:
            train_text(options.files, _recipe(options), options.out)
        print(f"Trained. Next: factlight export {options.out} --out {options.out.name}-onnx")


def _export(options: argparse.Namespace) -> None:
    if options.label_map:
        export_foreign(
            options.trained, options.out, options.label_map, options.calibrate, options.tolerance, options.precision
        )
    elif options.calibrate:
        raise InvalidInput("--calibrate goes with --label-map. `factlight train` calibrates its own models.")
    else:
        export_trained(Path(options.trained), options.out, options.tolerance, options.precision)
    manifest = read_manifest(options.out)
    role = "SCREEN" if manifest.thresholds else "STANCE" if "entailment" in manifest.labels else "FINAL"
    role = "VIDEO" if manifest.video else role
    print(f"Exported. Serve it with FACTLIGHT_{role}_MODEL={options.out.resolve()}")
    if (options.out / CARD).exists():
        print(f"Its {CARD} says how to use it without Factlight.")


def _base(options: argparse.Namespace) -> str | None:
    base: str | None = options.base
    return str(Path(base).resolve()) if base and Path(base).is_dir() else base


def _recipe(options: argparse.Namespace) -> Recipe:
    chosen = {name: value for name in Recipe.__struct_fields__ if (value := getattr(options, name, None)) is not None}
    if options.base:
        chosen |= {"base": _base(options), "revision": None}
    if options.full:
        chosen.setdefault("learning_rate", _FULL_LEARNING_RATE)
    return Recipe(**chosen, weights=dict(options.weight), left_out_publishers=tuple(options.leave_out))


def _train_video(options: argparse.Namespace) -> None:
    clips = [clip for file in options.files for clip in read_clips(file, options.videos)]
    recipe = reduce(switched, options.switch, PRESETS[options.preset])
    design = replace(
        recipe.design,
        encoder=options.encoder or recipe.design.encoder,
        labels=options.labels or ("authenticity" if any(clip.fake for clip in clips) else "mismatch"),
        english_only=2 * sum(is_english(clip.title) for clip in clips) > len(clips),
    )
    chosen = {
        name: value for name in ("epochs", "lora_epochs", "seed") if (value := getattr(options, name)) is not None
    }
    fits = recipe.fits_thresholds or design.encoder != "qwen"
    recipe = replace(recipe, design=design, fits_thresholds=fits, **chosen)
    others = {str(file): read_clips(file) for file in options.measure}
    train_video(read_settings(), clips, recipe, _base(options), options.out, others)
