"""The served models are the trained ones, and an installation finds the right build of each."""

import copy
import shutil

import numpy as np
import onnx
import pytest
import torch
from peft import LoraConfig, get_peft_model
from support.tiny import TINY
from support.videos import ball, write_video
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
    DistilBertTokenizerFast,
)

from factlight_export.adapters import save_adapter
from factlight_export.hub import download
from factlight_export.onnx_models import convert as converting
from factlight_export.onnx_models.build import build
from factlight_export.onnx_models.ladder import ladder_for, ladder_from
from factlight_export.onnx_models.parity import Gap, Reference
from factlight_export.onnx_models.sources import reference_of
from factlight_export.onnx_models.text_parity import text_gap
from factlight_export.onnx_models.trained import export_trained
from factlight_server.errors import ModelUnavailable, UserError
from factlight_server.models import catalog, shipped
from factlight_server.models.loader import Models
from factlight_server.models.manifest import Manifest, read_manifest, write_manifest
from factlight_server.models.session import TextModel, softmax
from factlight_server.models.stance import stance_of
from factlight_server.models.vectors import bert_score, meaning
from factlight_server.settings import read_settings
from factlight_server.stages.panel.final_input import Reading, token_ids
from factlight_server.stages.screen.scoring import fake_margin
from factlight_server.stages.video.model import VideoModel
from factlight_server.stages.video.siglip import SiglipEncoder
from factlight_server.stages.video.speech import Transcriber

STANCES = ["entailment", "neutral", "contradiction"]
CLAIM, PASSAGE = "The bridge has reopened.", "Traffic crossed the repaired bridge again on Monday."


@pytest.mark.parametrize("name", [name for name in catalog.SPECS if name != "llm"])
def test_each_manifest_states_a_small_gap(built, name):
    figures = read_manifest(built(catalog.SPECS[name])).figures
    worst, mean = (0.2, 0.02) if name == "stance" else (0.05, 0.01)
    assert figures["parity_gap"] <= worst and figures["parity_mean_gap"] <= mean
    assert figures["parity_inputs"] >= {"video-encoder": 88, "speech": 12, "stance": 24}.get(name, 256)


# The pinned figures are those of the torch models.
def test_the_screen_gives_the_trained_models_scores(unrounded_screen):
    model = TextModel(unrounded_screen)
    articles = [
        ("Council approves new bus lanes", "The vote on Monday was seven to two. Work starts in May."),
        ("Star couple headed for divorce, insider claims", "The marriage is hanging by a thread, a source reveals."),
    ]
    assert [fake_margin(model, *article) for article in articles] == pytest.approx([-2.078, 2.7709], abs=0.02)


def test_the_final_classifier_doubts_a_contradicted_claim_more(built):
    model = TextModel(built(catalog.FINAL))
    reasons = [PASSAGE, "It is still shut."]
    found = [softmax(model.run_ids(token_ids(model.tokenizer, Reading(CLAIM, "", "", one))))[1] for one in reasons]
    assert found[0] < found[1]


def test_the_stance_model_gives_the_trained_models_probabilities(built):
    model = TextModel(built(catalog.STANCE))
    passages = (PASSAGE, "The bridge is still shut.", "Posts claim that the bridge has reopened.")
    found = [stance_of(model, passage=passage, claim=CLAIM) for passage in passages]
    assert [one.label for one in found] == ["entailment", "contradiction", "hearsay"]
    assert [share for one in found for share in one[:2]] == pytest.approx(
        [0.903, 0.004, 0.003, 0.986, 0.004, 0.0], abs=0.01
    )


def test_the_encoder_gives_the_trained_models_similarities(built):
    model = TextModel(built(catalog.ENCODER))
    claim, passage, other = map(model.run, (CLAIM, PASSAGE, "Bees make honey."))
    found = [meaning(claim) @ meaning(passage), meaning(claim) @ meaning(other), bert_score(claim, passage)]
    assert found == pytest.approx([0.577, -0.021, 0.5272], abs=0.01)


def test_the_names_model_tags_people_bodies_and_places(built):
    model = TextModel(built(catalog.NAMES))
    shares = np.array([softmax(row) for row in model.run("Maria Lopez left Oxford University for Kenya")[1:-1]])
    tags = [model.manifest.labels[at] for at in shares.argmax(axis=1)]
    assert tags == ["B-PER", "I-PER", "O", "B-ORG", "I-ORG", "O", "B-LOC"]
    assert shares.max(axis=1) == pytest.approx([0.9986, 0.9989, 0.9976, 0.9636, 0.9933, 0.9975, 0.9839], abs=0.002)


def test_the_video_encoder_gives_the_trained_models_cosines(built):
    encoder = SiglipEncoder(built(catalog.VIDEO_ENCODER))
    titles = np.stack([encoder.text(title).vectors[0] for title in ("a red ball", "a crowded railway station")])
    assert (titles @ encoder.frames([ball()])[0]) == pytest.approx([0.1128, -0.0863], abs=0.02)


def test_the_video_head_gives_the_trained_models_score(built):
    vectors = np.random.RandomState(0).normal(0.3, 1, (10, 768)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    scored = VideoModel(built(catalog.VIDEO), None).score([vectors[:6]], vectors[6:])
    assert scored.p_fake == pytest.approx(0.0396, abs=0.002)


def test_the_speech_model_hears_what_was_said(built, tmp_path):
    clip = write_video(tmp_path / "clip.mp4", [ball()] * 2, speech=True)
    assert "old bridge on tuesday" in next(Transcriber(built(catalog.SPEECH)).hear(clip, 30)).words.lower()


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(download(catalog.ENCODER.base, catalog.ENCODER.revision))


def manifest_of(base="toy", labels=STANCES):
    known = {"task": "text-classification", "revision": None, "licence": "MIT", "version": "1"}
    return Manifest(**known, base=str(base), labels=labels, max_tokens=48)


def with_an_outlier(tokenizer, kind):
    """One huge value that no weight reads, beside which plain int8 rounds all the others to nothing."""
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), num_labels=3, initializer_range=0.1, **TINY)
    model = AutoModelForSequenceClassification.from_config(config, attn_implementation="eager")
    for layer in model.base_model.encoder.layer:
        layer.intermediate.dense.bias.data[0] = 1e4
        layer.output.dense.weight.data[:, 0] = 0
    return model


@pytest.mark.parametrize(("kind", "precision"), [("bert", "int8"), ("electra", "int8-blocks")])
def test_a_model_is_served_in_the_coarsest_precision_that_keeps_it(tokenizer, tmp_path, kind, precision):
    """Our own int8 bears the outlier. ELECTRA is traced, and gets onnxruntime's."""
    converting.convert(with_an_outlier(tokenizer, kind), tokenizer, manifest_of(), tmp_path)
    served = TextModel(tmp_path)
    expected = with_an_outlier(tokenizer, kind).eval()(**tokenizer(PASSAGE, CLAIM, return_tensors="pt")).logits[0]
    assert served.manifest.precision == precision
    assert softmax(served.run(PASSAGE, CLAIM)) == pytest.approx(expected.softmax(0).tolist(), abs=0.02)
    assert [file.name for file in tmp_path.glob("*.onnx*")] == ["model.onnx"]


def test_a_named_precision_that_ruins_the_model_is_refused(tokenizer, tmp_path):
    model = with_an_outlier(tokenizer, "electra")
    model.classifier.out_proj.weight.data *= 30
    with pytest.raises(UserError, match="Parity check failed: int8 differs"):
        converting.convert(model, tokenizer, manifest_of(), tmp_path, ladder_for("int8", None))


@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8-blocks"])
def test_distilbert_gives_torchs_logits_in_a_padded_batch(tokenizer, tmp_path, precision):
    torch.manual_seed(0)
    shape = {"dim": 32, "hidden_dim": 48, "n_layers": 2, "n_heads": 2, "initializer_range": 0.2, "num_labels": 3}
    config = AutoConfig.for_model("distilbert", vocab_size=len(tokenizer), **shape)
    model = AutoModelForSequenceClassification.from_config(config).eval()
    tokenizer = DistilBertTokenizerFast(tokenizer_object=copy.deepcopy(tokenizer.backend_tokenizer))
    converting.convert(model, tokenizer, manifest_of(), tmp_path, ladder_for(precision, None))
    texts = [tokenizer(text).input_ids for text in (CLAIM, PASSAGE)]
    expected = np.stack([model(torch.tensor([ids])).logits[0].detach() for ids in texts])
    assert TextModel(tmp_path).run_batch(texts) == pytest.approx(expected, abs=0.05)


def test_a_build_notices_weights_that_are_not_the_trained_ones(tmp_path, monkeypatch):
    monkeypatch.setattr("factlight_export.onnx_models.build.adapter_of", lambda _spec: changed)
    changed = shutil.copytree(shipped.SHIPPED_WEIGHTS / "sentences", tmp_path / "changed")
    config = changed / "adapter_config.json"
    config.write_text(config.read_text().replace('"lora_alpha": 32', '"lora_alpha": 16'))
    with pytest.raises(UserError, match="Parity check failed"):
        build(catalog.SENTENCES, tmp_path)
    assert not catalog.SENTENCES.folder(tmp_path).exists()


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.005), ("fp16", 0.05)])
def test_a_deberta_adapter_with_more_labels_than_its_base_is_served(tokenizer, tmp_path, precision, tolerance):
    torch.manual_seed(0)
    relative = {"relative_attention": True, "position_buckets": 16, "max_relative_positions": 32}
    shape = {"share_att_key": True, "pos_att_type": ["p2c", "c2p"], "pooler_hidden_size": 32, **relative, **TINY}
    shape |= {"position_biased_input": False, "norm_rel_ebd": "layer_norm"}
    config = DebertaV2Config(vocab_size=len(tokenizer), num_labels=3, initializer_range=0.2, **shape)
    for part in (DebertaV2ForSequenceClassification(config), tokenizer):
        part.save_pretrained(base := tmp_path / "base")
    wider = DebertaV2ForSequenceClassification.from_pretrained(base, num_labels=5, ignore_mismatched_sizes=True)
    lora = LoraConfig(target_modules=["query_proj"], modules_to_save=["classifier", "pooler"], init_lora_weights=False)
    tuned = get_peft_model(wider, lora).eval()
    long_pair = PASSAGE * 20, CLAIM
    expected = tuned(**tokenizer(*long_pair, truncation=True, max_length=48, return_tensors="pt")).logits[0]
    save_adapter(tuned, str(base), tmp_path / "trained")
    write_manifest(tmp_path / "trained", manifest_of(base, [*STANCES, "hearsay", "partial"]))

    export_trained(tmp_path / "trained", tmp_path / "served", tolerance, precision)
    served = TextModel(tmp_path / "served")
    assert softmax(served.run(*long_pair)) == pytest.approx(expected.softmax(0).tolist(), abs=tolerance)
    assert served.tokenizer.decode(served.tokenizer.encode(*long_pair).ids).endswith(CLAIM.lower())


def test_changed_weights_change_the_version_and_the_folder(tmp_path, monkeypatch):
    for name in ("same", "changed"):
        shutil.copytree(shipped.SHIPPED_WEIGHTS / "final", tmp_path / name / "final")
    weights = tmp_path / "changed" / "final" / "adapter_model.safetensors"
    content = bytearray(weights.read_bytes())
    content[-1] ^= 1
    weights.write_bytes(content)

    version, folder = catalog.FINAL.version, catalog.FINAL.folder(tmp_path)
    monkeypatch.setattr(shipped, "SHIPPED_WEIGHTS", tmp_path / "same")
    assert (catalog.FINAL.version, catalog.FINAL.folder(tmp_path)) == (version, folder)
    monkeypatch.setattr(shipped, "SHIPPED_WEIGHTS", tmp_path / "changed")
    assert catalog.FINAL.version != version and catalog.FINAL.folder(tmp_path) != folder


def test_an_upgrade_keeps_the_models_that_were_built(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLIGHT_MODELS", str(tmp_path))
    monkeypatch.setenv("FACTLIGHT_LLM_MODEL", base := "HuggingFaceTB/SmolLM2-1.7B-Instruct")
    earlier = {"llm-c3776ae4": catalog.llm_spec(base), "encoder-a3f5255c-2": catalog.ENCODER}
    for name in earlier:
        (tmp_path / name).mkdir()
    Models(read_settings())
    assert set(tmp_path.iterdir()) == {spec.folder(tmp_path) for spec in earlier.values()}


def test_another_encoder_needs_a_migration_that_clears_the_librarys_vectors():
    assert catalog.ENCODER.version == "4d3bbd97"


async def test_an_installation_that_cannot_download_says_what_to_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("FACTLIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FACTLIGHT_MODELS", str(tmp_path))
    assert Models(read_settings()).state(catalog.SCREEN).state == "absent"

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-downloads"))
    models = Models(read_settings())
    with pytest.raises(ModelUnavailable, match=f"copy the folder {catalog.STANCE.folder(tmp_path).name}"):
        await models.built(catalog.STANCE)


def test_the_stance_model_agrees_with_torch_on_all_the_probes(built):
    """Its build tries only a sample of them."""
    gap = text_gap(built(catalog.STANCE), Reference.read(reference_of(catalog.STANCE)))
    assert gap.inputs == 256 and gap.worst <= 0.2 and gap.mean <= 0.02


def test_int8_weights_cannot_overflow_on_a_processor_without_vnni(built):
    graph = onnx.load(built(catalog.SCREEN) / "model.onnx").graph
    matrices = [onnx.numpy_helper.to_array(one) for one in graph.initializer if one.data_type == onnx.TensorProto.INT8]
    sums = [np.abs(one[::2].astype(int) + one[1::2]).max() for one in matrices]
    assert len(sums) > 30 and 255 * max(sums) < 2**15 and all(np.abs(one).max() > 64 for one in matrices)


def test_a_wider_tolerance_is_warned_of_unless_it_is_a_shipped_models_own(tmp_path, capsys):
    manifest = Manifest(task="text-classification", base="base", revision=None, licence="", version="1", max_tokens=8)
    for ladder, warns in ((ladder_for("auto", 0.2), True), (ladder_from("int8", (0.2, 0.02)), False)):
        ladder.descend(manifest, tmp_path, lambda _precision: Gap(0.1, 0.01, 1))
        assert ("more than is usually allowed" in capsys.readouterr().err) == warns
