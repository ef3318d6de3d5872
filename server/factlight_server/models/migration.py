"""Gives the model folders of release 0.1 today's names, so that nothing is downloaded twice."""

import hashlib
from contextlib import suppress

from factlight_server.models.catalog import SPECS, for_device, spec_named
from factlight_server.models.shipped import weights_digest
from factlight_server.settings import Settings


def rename_earlier_folders(settings: Settings) -> None:
    models = settings.models_folder
    for spec in (for_device(spec_named(name, settings.llm_model), settings.device) for name in SPECS):
        version = hashlib.sha256(f"{spec.base} {spec.revision} 1{weights_digest(spec.name)}".encode()).hexdigest()[:8]
        earlier = spec.folder(models).name.replace(spec.version, version).removesuffix("-1")
        with suppress(OSError):
            (models / earlier).rename(spec.folder(models))
