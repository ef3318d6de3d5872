"""`factlight build`, and `factlight export` of a shipped model. They need no torch."""

import argparse

from factlight_export.onnx_models.build import build, export_shipped
from factlight_export.onnx_models.ladder import AUTO
from factlight_export.standalone.folder import CARD
from factlight_server.errors import InvalidInput
from factlight_server.models.catalog import SPECS, for_device, spec_named
from factlight_server.models.migration import rename_earlier_folders
from factlight_server.settings import read_settings


def run_shipped(options: argparse.Namespace) -> None:
    rename_earlier_folders(settings := read_settings())
    if options.command == "build":
        for name in options.names:
            spec = spec_named(name, options.llm_model or settings.llm_model)
            build(for_device(spec, settings.device), options.models or settings.models_folder)
        return
    if options.precision != AUTO or options.tolerance or options.calibrate:
        raise InvalidInput("A shipped model is exported as it is served, so it takes only --out.")
    export_shipped(for_device(SPECS[options.trained], settings.device), options.out, settings.models_folder)
    print(f"Exported. {options.out / CARD} says how to use it without Factlight.")
