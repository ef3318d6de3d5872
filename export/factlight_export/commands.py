"""The commands that need torch."""

import argparse
import logging
from pathlib import Path

import transformers

from factlight_export.confidence_fitting import fit_confidence
from factlight_export.distil.loop import distil, roll_back
from factlight_export.final.train import train_final
from factlight_export.onnx_models.build import build
from factlight_export.onnx_models.trained import export_trained
from factlight_export.rule_fitting import fit_rule_on
from factlight_export.stance.train import train_stance
from factlight_export.text.recipe import Recipe
from factlight_export.text.train import train_text
from factlight_server.runtime.catalog import spec_named
from factlight_server.runtime.manifest import read_manifest
from factlight_server.settings import read_settings

_FULL_LEARNING_RATE = 3e-5


def run(options: argparse.Namespace) -> None:
    transformers.logging.set_verbosity_error()
    logging.disable(logging.WARNING)
    if options.command == "build":
        settings = read_settings()
        for name in options.names:
            build(
                spec_named(name, options.llm_model or settings.llm_model),
                options.models or settings.models_folder,
            )
    elif options.command == "export":
        export_trained(options.trained, options.out, options.tolerance)
        manifest = read_manifest(options.out)
        role = "SCREEN" if manifest.thresholds else "STANCE" if "entailment" in manifest.labels else "FINAL"
        print(f"Exported. Serve it with FACTLIGHT_{role}_MODEL={options.out.resolve()}")
    elif options.target == "rule":
        fit_rule_on(options.files, options.out)
    elif options.target == "confidence":
        fit_confidence(options.files, options.out)
    elif options.target == "distil":
        distil(read_settings(), options.model, options.files, options.guard, options.learning_rate)
    elif options.target == "rollback":
        roll_back(read_settings(), options.model)
    else:
        if options.target == "stance":
            train_stance(options.files, options.out, _base(options), options.per_label)
        elif options.target == "final":
            train_final(options.files, options.out, _base(options), blind=options.blind)
        else:
            train_text(options.files, _recipe(options), options.out)
        print(f"Trained. Next: factlight export {options.out} --out {options.out.name}-onnx")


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
