import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from msgspec.structs import replace
from support.fake_llm import FakeLlm
from support.fake_sources import FakeSources
from support.product import ROOT, SMALL_LLM, Product

from factlight_export.graphs.text import write_text_model
from factlight_export.graphs.weights import Weights
from factlight_export.onnx_models.sources import adapter_of, downloaded
from factlight_server.models.catalog import (
    ENCODER,
    FINAL,
    FOR_OTHER_LANGUAGES,
    NAMES,
    PERSUASION,
    RANKER,
    SCREEN,
    SENTENCES,
    SPEECH,
    STANCE,
    VIDEO,
    VIDEO_ENCODER,
    llm_spec,
)
from factlight_server.models.manifest import is_complete, read_manifest, write_manifest

# The other core is the other worker's, and torch's threads spin while they wait for it.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """`scripts/test --quick` leaves out whatever starts the product."""
    for item in items:
        if "models" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives a real model's folder. Each is built when a test first needs it, and kept between runs."""
    models = Path(os.environ.get("FACTLIGHT_TEST_MODELS", ROOT / ".cache" / "models"))

    def folder_of(spec):
        if not is_complete(spec.folder(models)):
            done = Product(tmp_path_factory.mktemp("home"), models).run("build", spec.name)
            assert done.returncode == 0, done.stderr
        return spec.folder(models)

    return folder_of


@pytest.fixture(scope="session")
def models(built, worker_id):
    """The folder of the models, with those that a server needs for text."""
    # Two workers start from opposite ends, and so share the building.
    specs = [STANCE, ENCODER, SENTENCES, NAMES, RANKER, PERSUASION, FINAL, SCREEN]
    folders = [built(spec) for spec in specs[:: -1 if worker_id == "gw1" else 1]]
    return folders[0].parent


@pytest.fixture(scope="session")
def unrounded_screen(built, tmp_path_factory):
    """In fp32, so that tests can hold it to tight bounds. The manifest's parity figures answer for int8."""
    folder = shutil.copytree(built(SCREEN), tmp_path_factory.mktemp("screen"), dirs_exist_ok=True)
    write_manifest(folder, manifest := replace(read_manifest(folder), precision="fp32"))
    write_text_model(Weights.in_folder(downloaded(SCREEN), adapter_of(SCREEN)), manifest, folder, "fp32", {})
    return folder


@pytest.fixture(scope="session")
def video_models(built):
    return [built(spec) for spec in (VIDEO_ENCODER, VIDEO, SPEECH)]


@pytest.fixture(scope="session")
def foreign_models(built):
    return [built(spec) for spec in FOR_OTHER_LANGUAGES]


@pytest.fixture(scope="session")
def small_llm(built):
    return built(llm_spec(SMALL_LLM))


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with a tiny random `base`, and `train.jsonl` and `dev.jsonl` that it can learn."""
    from support.tiny import save_tiny_base, write_rows

    folder = tmp_path_factory.mktemp("tiny")
    save_tiny_base(folder / "base")
    write_rows(folder / "train.jsonl", "text", 400)
    write_rows(folder / "dev.jsonl", "text", 40)
    return folder


@pytest.fixture
def product(models, tmp_path):
    with Product(tmp_path / "home", models) as fresh:
        yield fresh


@pytest.fixture(scope="session")
def _llm_server():
    with FakeLlm() as fake:
        yield fake


@pytest.fixture
def llm(_llm_server):
    _llm_server.reset()
    yield _llm_server
    _llm_server.reset()


@pytest.fixture(scope="session")
def server(models, tmp_path_factory, _llm_server):
    """One server for the tests that do not stop it, with the fake endpoint as its LLM."""
    with Product(tmp_path_factory.mktemp("home"), models, forks=False) as shared:
        yield shared.serve(llm=_llm_server.url)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets")
    return folder


@pytest.fixture(scope="session")
def _fake_sources():
    with FakeSources() as fakes:
        yield fakes


@pytest.fixture
def sources(_fake_sources):
    _fake_sources.reset()
    return _fake_sources
