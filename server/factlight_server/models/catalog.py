"""The models that Factlight builds for itself."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from factlight_server.models.shipped import weights_digest

LICENCE_OF_BASE = "that of the base model"


@dataclass(frozen=True)
class ModelSpec:
    name: str
    base: str
    revision: str | None
    licence: str
    download_mb: int
    # Raise this when the way of building changes, so that installations rebuild.
    build: int = 2
    # The first to try. A model names a finer one when the coarser ones are known to fail the parity check, or to pass
    # it so narrowly that machines would choose differently.
    precision: str = "int8"
    # How far it may be from torch, at worst and on average, if not as far as other models.
    gaps: tuple[float, float] | None = None

    @property
    def version(self) -> str:
        """Of the trained model, however it is built."""
        return hashlib.sha256(f"{self.base} {self.revision} {weights_digest(self.name)}".encode()).hexdigest()[:8]

    def folder(self, models: Path) -> Path:
        return models / f"{self.name}-{self.version}-{self.build}{'-fp16' if self.precision == 'fp16' else ''}"


SCREEN = ModelSpec(
    "screen",
    "distilbert/distilroberta-base",
    "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    "Apache-2.0",
    335,
    build=3,
)
FINAL = replace(SCREEN, name="final", build=2, precision="fp32")
STANCE = ModelSpec(
    "stance",
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "MIT",
    880,
    build=3,
    # It is steep where it is in doubt, and verdicts rest on where it is sure. docs/models.md has what that costs.
    gaps=(0.2, 0.02),
)
RANKER = ModelSpec(
    "ranker",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "Apache-2.0",
    92,
    # In int8 it changes the order of passages that are nearly level, and so too many verdicts.
    precision="fp32",
)
ENCODER = ModelSpec(
    "encoder",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "Apache-2.0",
    92,
    precision="fp32",
)
NAMES = ModelSpec(
    "names", "dslim/distilbert-NER", "dfa2838a127384aabb82ed7719e16dab84c42a2a", "Apache-2.0", 261, precision="fp32"
)
MULTILINGUAL_STANCE = ModelSpec(
    "multilingual-stance",
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "MIT",
    580,
    precision="fp32",
)
MULTILINGUAL_ENCODER = ModelSpec(
    "multilingual-encoder",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "Apache-2.0",
    490,
    precision="fp32",
)
SENTENCES = replace(ENCODER, name="sentences")
PERSUASION = replace(FINAL, name="persuasion")
VIDEO_ENCODER = ModelSpec(
    "video-encoder",
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "Apache-2.0",
    815,
    build=3,
)
VIDEO = replace(VIDEO_ENCODER, name="video", download_mb=0)
SPEECH = ModelSpec("speech", "openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af", "Apache-2.0", 155)
LLM = ModelSpec(
    "llm", "HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79", "Apache-2.0", 6170, build=1
)
_SMOLLM2 = ModelSpec(
    "llm",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "31b70e2e869a7173562077fd711b654946d38674",
    "Apache-2.0",
    3430,
    build=1,
)
_SMALL_LLM = ModelSpec(
    "llm",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "Apache-2.0",
    275,
    build=1,
)
FOR_EVIDENCE = (ENCODER, SENTENCES, NAMES, RANKER, STANCE)
# These are given many short texts, which are read sooner side by side, on a thread each, than one by one on all.
ON_ONE_THREAD = (NAMES, RANKER, STANCE, MULTILINGUAL_STANCE)
FOR_OTHER_LANGUAGES = (MULTILINGUAL_ENCODER, MULTILINGUAL_STANCE)
_OF_TEXT = (SCREEN, *FOR_EVIDENCE, FINAL, PERSUASION, *FOR_OTHER_LANGUAGES)
SPECS = {spec.name: spec for spec in (*_OF_TEXT, VIDEO_ENCODER, VIDEO, SPEECH, LLM)}


def for_device(spec: ModelSpec, device: str) -> ModelSpec:
    """CUDA has no fast kernels for dynamic int8. Only the text models move to it."""
    return replace(spec, precision="fp16") if device == "cuda" and spec in _OF_TEXT else spec


def llm_spec(base: str | None) -> ModelSpec:
    known = {None: LLM} | {spec.base: spec for spec in (LLM, _SMOLLM2, _SMALL_LLM)}
    return known.get(base) or replace(LLM, base=str(base), revision=None, licence=LICENCE_OF_BASE, download_mb=0)


def spec_named(name: str, llm_base: str | None) -> ModelSpec:
    return llm_spec(llm_base) if name == "llm" else SPECS[name]
