"""Adds the parts that stand alone to a finished model folder."""

import json
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from factlight_export.graphs.writer import writing_small
from factlight_export.standalone.decisions import screen_decision, stance_decision
from factlight_export.standalone.hypergraph import hypergraph
from factlight_server.models.manifest import read_manifest
from factlight_server.models.video_design import Reading
from factlight_server.stages.screen.text import portable_rules
from factlight_server.stages.video.model import OWN_ENCODER

CARD, SCRIPT = "README.md", "predict.py"


def add_standalone(folder: Path) -> None:
    """To a screen, a stance model, or a video head with SigLIP. Any other folder is left as it is."""
    manifest = read_manifest(folder)
    facts: dict[str, object] = {"manifest": manifest, "tokens": manifest.max_tokens}
    if manifest.video:
        if not (folder / OWN_ENCODER).is_dir():
            return
        kind, design = "video", manifest.video
        reading = design.reading or Reading(rounds=(design.sampling.frames,), same_below=0)
        facts |= {"design": design, "reading": reading, "tokens": read_manifest(folder / OWN_ENCODER).max_tokens}
        with writing_small(folder / "hypergraph.onnx") as graph:
            hypergraph(graph, design.forge)
    elif manifest.thresholds or "entailment" in manifest.labels:
        kind = "screen" if manifest.thresholds else "stance"
        with writing_small(folder / "decision.onnx") as graph:
            (screen_decision if manifest.thresholds else stance_decision)(graph, manifest, folder)
        if manifest.thresholds:
            (folder / "rules.json").write_text(json.dumps(portable_rules(), indent=1), encoding="utf-8")
    else:
        return
    script = _filled(f"{kind}.py.jinja", facts)
    (folder / SCRIPT).write_text(script, encoding="utf-8")
    (folder / CARD).write_text(_filled("card.md.jinja", facts | {"kind": kind, "script": script}), encoding="utf-8")


def _filled(name: str, facts: dict[str, object]) -> str:
    template = (files(__package__) / "templates" / name).read_text(encoding="utf-8")
    return str(Template(template, keep_trailing_newline=True, trim_blocks=True).render(facts))
