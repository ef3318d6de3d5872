"""The built wheel, outside the checkout and without torch, runs the main job."""

import io
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from support.product import ROOT, Product, example

from factlight_server.models.catalog import ENCODER
from factlight_server.models.shipped import SHIPPED_WEIGHTS

EXPORT_PACKAGES = ("torch", "transformers", "optimum", "peft", "sklearn", "scikit_learn", "__editable__", "_editable")


def packages_of(environment):
    return Path(sysconfig.get_path("purelib", vars={"base": environment}))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Its dependencies are links to those of the tests, less the checkout and all that only `export` needs."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    venv.create(folder / "env")
    pip = [sys.executable, "-m", "pip", "--python", folder / "env" / "bin" / "python", "install", "--quiet"]
    alone = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([*pip, "--no-deps", "--no-index", *folder.glob("*.whl")], env=alone, check=True)
    for package in packages_of(sys.prefix).iterdir():
        if not package.name.startswith((*EXPORT_PACKAGES, "factlight", "_factlight")):
            (packages_of(folder / "env") / package.name).symlink_to(package)
    return folder / "env"


def test_the_wheel_holds_the_shipped_weights(installed):
    def files(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}

    assert files(packages_of(installed) / "factlight_export" / "weights") == files(SHIPPED_WEIGHTS) != {}


def test_the_wheel_builds_and_serves_without_torch_and_offers_the_extension(
    installed, models, llm, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", str(installed / "bin"), prepend=os.pathsep)
    probe = "import factlight_server, importlib.util as u; print(factlight_server.__file__, u.find_spec('torch'))"
    where = subprocess.run(["python", "-c", probe], capture_output=True, text=True).stdout
    assert where.startswith(str(installed)) and where.endswith(" None\n")

    with Product(tmp_path / "home", models, forks=False) as product:
        server = product.serve(llm=llm.url)
        check = server.finish(**example("bridge"))
        assert check.verdict == "fake" and check.panel and check.citations
        for path in ("/", f"/checks/{check.id}", "/static/report.js", "/static/locales/en.json", "/schema"):
            assert server.http.get(path).status_code == 200, path
        assert server.http.get("/v1/examples").json()
        assert server.http.get("/extension").json() == ["factlight-chrome.zip", "factlight-firefox.zip"]
        with ZipFile(io.BytesIO(server.http.get("/extension/factlight-chrome.zip").content)) as extension:
            assert {"manifest.json", "background.js", "panel.html"} <= set(extension.namelist())
        assert server.http.get("/extension/..%2Froutes.py").status_code == 404
        assert product.run("build", "encoder", models=tmp_path / "fresh").returncode == 0
        assert (ENCODER.folder(tmp_path / "fresh") / "model.onnx").is_file()
        refused = product.run("train", "text", "rows.csv", "--out", "trained")
        assert refused.returncode == 1 and "export" in refused.stderr and "Traceback" not in refused.stderr
