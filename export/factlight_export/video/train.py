"""`factlight train video`: stage 1 fits the head on cached features, and stage 2 tunes the encoder under it."""

import copy
import random
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec.structs import replace
from peft import LoraConfig, get_peft_model
from safetensors.torch import save_file

from factlight_export.adapters import save_adapter, version_of
from factlight_export.bounds import sure_below
from factlight_export.evaluation.journal import digest
from factlight_export.evaluation.metrics import Prediction, measure
from factlight_export.evaluation.tables import NAMES, shown
from factlight_export.graphs.text import ENCODER
from factlight_export.onnx_models.build import build
from factlight_export.onnx_models.convert import convert_siglip
from factlight_export.onnx_models.staging import staged
from factlight_export.video import qwen
from factlight_export.video.conversion import RECIPE, WEIGHTS
from factlight_export.video.datasets import Clip, Parts, split
from factlight_export.video.encoders import ADAPTER, DEVICE, Frozen, load_encoder
from factlight_export.video.epochs import Lessons, Scorer, run_epochs
from factlight_export.video.features import FeatureCache, pictures_of, texts_of
from factlight_export.video.head import Features, Head
from factlight_export.video.recipe import VideoRecipe
from factlight_export.video.siglip import Siglip
from factlight_export.video.start import fitted_forge, start_from_similarity
from factlight_export.video.swaps import Swaps, with_stray_text
from factlight_export.video.talking import fit_talking
from factlight_server.errors import InvalidInput
from factlight_server.models.catalog import LICENCE_OF_BASE, VIDEO_ENCODER
from factlight_server.models.manifest import Manifest, is_complete, write_manifest
from factlight_server.settings import Settings
from factlight_server.stages.video.encoder import Encoder
from factlight_server.stages.video.model import TALKING
from factlight_server.stages.video.scenes import rounds_of
from factlight_server.stages.video.siglip import SiglipEncoder

_ERROR_RATE = 0.05
_HELD_OUT_DRAWS = 4
_FEW_STILLS = 0.05


def train_video(
    settings: Settings,
    clips: Sequence[Clip],
    recipe: VideoRecipe,
    base: str | None,
    out: Path,
    others: dict[str, list[Clip]],
) -> None:
    """`others` are sets that the finished model is only measured on."""
    torch.manual_seed(recipe.seed)
    manifest, parts = _manifest(recipe, base), _checked(split(clips))
    out.mkdir(parents=True, exist_ok=True)
    encoder, version = (
        _served_encoder(settings, manifest, out),
        f"{manifest.base} {manifest.revision} {VIDEO_ENCODER.build}",
    )
    cache = FeatureCache(encoder, version, recipe.design, settings.home / "video-features")
    cache.fill([*clips, *(clip for more in others.values() for clip in more)])
    lessons, test = _lessons(parts, cache, digest(recipe, base, parts))

    scorer = _fit_head(recipe, cache, lessons, out)
    if recipe.lora_epochs:
        scorer = _tune_encoder(scorer, manifest, lessons, out)
    p_fake, fake = scorer.p_fake(lessons.val), np.array([clip.fake for clip in lessons.val])
    design = replace(
        scorer.recipe.design,
        real_below=round(sure_below(p_fake, fake, _ERROR_RATE), 4),
        fake_above=round(1 - sure_below(1 - p_fake, ~fake, _ERROR_RATE), 4),
    )
    if design.labels == "mismatch":
        if talking := fit_talking([clip for clip in clips if not clip.fake], cache):
            np.save(out / TALKING, talking.direction)
            design = replace(design, talking_from=talking.surely_from, maybe_talking_from=talking.maybe_from)
        else:
            print("Too few titles describe people talking, so the model will not pass over those.", file=sys.stderr)

    save_file({name: one.half().cpu() for name, one in scorer.head.state_dict().items()}, out / WEIGHTS)
    (out / RECIPE).write_bytes(msgspec.json.format(msgspec.json.encode(replace(scorer.recipe, design=design))) + b"\n")
    version = digest(*map(version_of, sorted(out.glob("**/*.safetensors"))))[:8]
    figures = _measure("The test part", scorer, test)
    write_manifest(out, replace(manifest, video=design, version=version).with_figures(**figures))
    for name, more in others.items():
        _measure(name, scorer, more)


def _manifest(recipe: VideoRecipe, base: str | None) -> Manifest:
    is_usual = recipe.design.encoder == "siglip" and base in (None, VIDEO_ENCODER.base)
    return Manifest(
        task="video-classification",
        base=VIDEO_ENCODER.base if is_usual else base or qwen.BASE,
        revision=VIDEO_ENCODER.revision if is_usual else None,
        licence=VIDEO_ENCODER.licence if is_usual else LICENCE_OF_BASE,
        version="",
        labels=["real", "fake"],
        max_tokens=0,
        video=recipe.design,
    )


def _checked(parts: Parts) -> Parts:
    has_fakes = any(clip.fake for part in parts for clip in part)
    for name, part in parts._asdict().items():
        if len({clip.fake if has_fakes else (clip.files, clip.title) for clip in part}) < 2:
            needs = "both real and fake rows" if has_fakes else "two videos"
            raise InvalidInput(f"Too few rows: the {name} part has {len(part)}, and needs at least {needs}.")
    return parts


def _served_encoder(settings: Settings, manifest: Manifest, out: Path) -> Encoder:
    if manifest.base == VIDEO_ENCODER.base:
        build(VIDEO_ENCODER, settings.models_folder)
        return SiglipEncoder(VIDEO_ENCODER.folder(settings.models_folder), settings.threads)
    encoder = load_encoder(manifest)
    if not isinstance(encoder, Siglip):
        return Frozen(encoder)
    if not is_complete(folder := out / "untuned-encoder"):
        with staged(folder) as partial:
            convert_siglip(encoder, replace(manifest, task=ENCODER, max_tokens=encoder.length), partial)
    return SiglipEncoder(folder, settings.threads)


def _lessons(parts: Parts, cache: FeatureCache, run: str) -> tuple[Lessons, list[Clip]]:
    """And the test part. Swaps stay within a part, so that no held-out title is trained on."""
    if any(clip.fake for clip in parts.train):
        return Lessons(lambda chance: with_stray_text(parts.train, chance), parts.val, run), parts.test
    train, *held_out = (Swaps(part, cache) for part in parts)
    val, test = (
        [one for seed in range(_HELD_OUT_DRAWS) for one in part.draw(random.Random(seed))] for part in held_out
    )
    return Lessons(lambda chance: with_stray_text(train.draw(chance), chance), val, run), test


def _fit_head(recipe: VideoRecipe, cache: FeatureCache, lessons: Lessons, out: Path) -> Scorer:
    clips = [clip for seed in range(_HELD_OUT_DRAWS) for clip in lessons.draw(random.Random(seed))]
    samples = [cache.of(clip) for clip in clips]
    forge = fitted_forge(recipe.design.forge, samples) if recipe.fits_thresholds else recipe.design.forge
    stills = sum(len(frames) == 1 for _, frames in samples) / len(samples)
    shape = replace(recipe.shape, width=samples[0].frames.shape[1], plain_stills=stills < _FEW_STILLS)
    recipe = replace(recipe, shape=shape, design=replace(recipe.design, forge=forge))
    head = Head(shape)
    if head.similarity:
        start_from_similarity(head.similarity, samples, [clip.fake for clip in clips], forge)
    head.to(DEVICE)
    groups = [
        {"params": [one for name, one in head.named_parameters() if name.startswith("cred.") == readout], "lr": rate}
        for readout, rate in ((False, recipe.graph_rate), (True, recipe.readout_rate))
    ]
    scorer, checkpoint = Scorer(head, recipe, cache.of), out / "head.checkpoint"
    best = run_epochs(
        head, groups, scorer, lessons, epochs=recipe.epochs, batch_size=recipe.batch_size, checkpoint=checkpoint
    )
    print(f"Stage 1 keeps epoch {best}.", file=sys.stderr)
    return scorer


def _tune_encoder(frozen: Scorer, manifest: Manifest, lessons: Lessons, out: Path) -> Scorer:
    recipe, encoder = frozen.recipe, load_encoder(manifest)
    frozen.head.requires_grad_(False)
    config = LoraConfig(
        r=recipe.lora_rank,
        lora_alpha=recipe.lora_rank,
        lora_dropout=recipe.lora_dropout,
        target_modules=list(encoder.lora_targets),
    )
    # peft puts the adapters into the encoder's own modules.
    tuned = get_peft_model(encoder.model, config).to(DEVICE)

    def features(clip: Clip) -> Features:
        texts = [encoder.text(text)[0] for text in texts_of(clip, recipe.design.sampling)]
        pictures = pictures_of(clip.files, recipe.design.sampling)
        read = rounds_of(pictures, recipe.design.reading)[clip.round]
        return Features(texts, encoder.frames([pictures[at] for at in read]))

    scorer, checkpoint = Scorer(frozen.head, recipe, features), out / "encoder.checkpoint"
    groups = [{"params": [one for one in tuned.parameters() if one.requires_grad], "lr": recipe.lora_rate}]
    epochs, batch_size = recipe.lora_epochs, recipe.lora_batch_size
    best = run_epochs(tuned, groups, scorer, lessons, epochs=epochs, batch_size=batch_size, checkpoint=checkpoint)
    print(f"Stage 2 keeps epoch {best}.", file=sys.stderr)
    save_adapter(copy.deepcopy(tuned), manifest.base, out / ADAPTER)
    return scorer


def _measure(name: str, scorer: Scorer, clips: Sequence[Clip]) -> dict[str, float]:
    scored = zip(clips, scorer.p_fake(clips), strict=True)
    found = measure([Prediction("fake" if clip.fake else "real", "uncertain", 0, float(p)) for clip, p in scored])
    figures = {kind: found[kind] for kind in ("auc", "balanced_accuracy", "accuracy") if kind in found}
    print(f"{name}: {len(clips)} rows.", *(f"{NAMES[kind]} {shown(kind, one)}." for kind, one in figures.items()))
    return {f"test_{kind}": figure.value for kind, figure in figures.items()}
