import os
from pathlib import Path

import pytest
from hypothesis import settings
from support.fake_llm import FakeLlm
from support.fake_sources import FakeSources
from support.product import ROOT, Product

# The other core is the other worker's, and torch's threads spin while they wait for it.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def models(worker_id, tmp_path_factory):
    """The real models, built once and kept between runs."""
    folder = Path(os.environ.get("FACTLIGHT_TEST_MODELS", ROOT / ".cache" / "models"))
    # Two workers start from opposite ends, and so share the building.
    names = ["stance", "encoder", "names", "screen", "final", "llm", "speech", "video", "video-encoder"]
    built = Product(tmp_path_factory.mktemp("home"), folder).run("build", *names[:: -1 if worker_id == "gw1" else 1])
    assert built.returncode == 0, built.stderr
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
