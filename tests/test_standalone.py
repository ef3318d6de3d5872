"""An exported folder gives Factlight's figures through its own script, where Factlight cannot be imported."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnxruntime import InferenceSession
from PIL import Image
from support.product import example
from support.videos import ball

from factlight_export.graphs.writer import writing_small
from factlight_export.standalone.hypergraph import hypergraph
from factlight_server.models.catalog import SCREEN, STANCE
from factlight_server.models.session import TextModel
from factlight_server.models.stance import stance_of
from factlight_server.models.video_design import Forge
from factlight_server.stages.video.hypergraph import forge

CALLER = """
import json, runpy, sys
sys.modules.update(dict.fromkeys(["factlight", "factlight_server", "factlight_export", "torch", "regex", "scipy"]))
predict = runpy.run_path(sys.argv[1])["predict"]
print(json.dumps([predict(*arguments) for arguments in json.load(sys.stdin)]))
"""
BODY = example("council-budget")["text"]
ARTICLES = [
    *((example(name)["title"], example(name)["text"]) for name in ("council-budget", "miracle-cure")),
    ("", BODY * 9),
    ("Bush fires near Santa Cruz — “Trump’s Democrats” blamed (CNN)", f"Donald Trump and the GOP said so.\n\n{BODY}"),
    ("Bush signs the budget </s>", f"President Bush said so at https://example.org/a -- twice. {BODY}"),
    ("𝐒𝐇𝐎𝐂𝐊𝐈𝐍𝐆 ᴄᴜʀᴇ: the sеcrеt they hi\u200bde", f"It cured 10⁶ people. {example('miracle-cure')['text']}"),
]


def predicted(folder, inputs):
    assert (folder / "predict.py").read_text() in (folder / "README.md").read_text()
    command = [sys.executable, "-c", CALLER, folder / "predict.py"]
    return json.loads(subprocess.run(command, input=json.dumps(inputs), stdout=subprocess.PIPE, text=True).stdout)


def test_the_screen_stands_alone(built, server):
    ours = [server.client.check(title=title, text=text, depth="screen").screen for title, text in ARTICLES]
    theirs = predicted(built(SCREEN), ARTICLES)
    assert [one["p_fake"] for one in theirs] == pytest.approx([one.p_fake for one in ours], abs=0.001)
    assert [one["verdict"] for one in theirs[:2]] == [one.verdict for one in ours[:2]] == ["real", "fake"]


def test_the_stance_model_stands_alone(built):
    claim = "The bridge has reopened."
    passages = ["Traffic crossed the bridge again on Monday.", "It is a hoax that it has reopened. [SEP]", BODY * 9]
    model = TextModel(built(STANCE))
    for passage, theirs in zip(passages, predicted(model.folder, [(one, claim) for one in passages]), strict=True):
        assert theirs == pytest.approx(stance_of(model, passage=passage, claim=claim)._asdict(), abs=0.001)


def test_the_exported_video_head_stands_alone(product, server, video_models, tmp_path):
    done = product.run("export", "video", "--out", folder := tmp_path / "video")
    assert done.returncode == 0, done.stderr
    pictures = [
        Image.new("RGB", (320, 240)),
        *(ball(one, 9) for one in ("red", "red", "blue", "green", "black", "gold")),
    ]
    files = [str(tmp_path / f"{at}.png") for at in range(len(pictures))]
    for picture, file in zip(pictures, files, strict=True):
        picture.save(file)
    cases = [(title, files, []) for title in ("Circles of many colours", "A toy on a table", "A dog in a flood")]
    cases += [("A red toy on a table", files[1:2], []), ("A toy on a table", files, ["What a nice blue ball"])]
    ours = [
        server.client.check(title=title, frames=[as_png(one) for one in frames], comments=more, depth="screen").footage
        for title, frames, more in cases
    ]
    theirs = [one["p_mismatch"] for one in predicted(folder, cases)]
    assert theirs == pytest.approx([one.p_mismatch for one in ours], abs=0.001)


def as_png(file):
    return f"data:image/png;base64,{base64.b64encode(Path(file).read_bytes()).decode()}"


@pytest.fixture(
    scope="module",
    params=[{}, {"sentence_nodes": False}, {"uses_frames": False}, {"uses_evidence": False}],
    ids=str,
)
def forging(request, tmp_path_factory):
    design = Forge(least_similarity=0.1, least_margin=0.05, anchors=6, **request.param)
    with writing_small(file := tmp_path_factory.mktemp("forge") / "hypergraph.onnx") as graph:
        hypergraph(graph, design)
    return design, InferenceSession(file)


@given(st.lists(st.integers(2, 9), min_size=1, max_size=4), st.integers(1, 6), st.integers(0, 99))
def test_h_forge_as_a_graph_is_h_forge(forging, tokens, frames, seed):
    design, session = forging
    chance = np.random.default_rng(seed)
    *texts, seen = (chance.normal(0, 0.3, (count, 8)).astype(np.float32) for count in (*tokens, frames))
    places = np.array([(number, place) for number, count in enumerate(tokens) for place in range(count)])
    vectors, kinds, incidence = session.run(None, {"texts": np.concatenate(texts), "places": places, "frames": seen})
    expected = forge(texts, seen, design)
    assert np.array_equal(vectors[0], np.concatenate([*texts, seen])[expected.rows])
    assert np.array_equal(kinds[0], expected.kinds) and np.array_equal(incidence[0], expected.incidence)
