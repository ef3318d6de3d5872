"""A damaged model is noticed, named and built again."""

import os
import shutil
import signal
import subprocess

import pytest
from support.product import Product, eventually

from factlight_server.errors import InvalidInput
from factlight_server.models.catalog import ENCODER, SCREEN
from factlight_server.models.inventory import damage_in
from factlight_server.models.loader import Models
from factlight_server.settings import Settings
from factlight_server.stages.screen.word_model import word_model_in


def test_a_changed_byte_is_damage_and_a_copy_is_not(built, tmp_path):
    folder = shutil.copytree(built(ENCODER), tmp_path / "copy", copy_function=shutil.copyfile)
    assert damage_in(folder) is None
    with (folder / "model.onnx.data").open("r+b") as file:
        file.seek(10**6)
        file.write(b"damage")
    assert damage_in(folder) == "model.onnx.data"
    (folder / "manifest.json").write_text("{")
    assert damage_in(folder) == "manifest.json"


@pytest.mark.slow
async def test_a_truncated_model_is_not_ready_and_is_built_again(built, tmp_path):
    folder = shutil.copytree(built(ENCODER), ENCODER.folder(tmp_path))
    os.truncate(folder / "model.onnx", 1000)
    found = Models(Settings(home=tmp_path, models=tmp_path))
    assert found.state(ENCODER).state == "failed" and "model.onnx" in found.state(ENCODER).detail
    assert (await found.load(ENCODER)).run("It works.").any() and found.state(ENCODER).state == "ready"


@pytest.mark.parametrize("size", [0, 1000])
def test_a_truncated_word_model_is_named(built, tmp_path, size):
    (tmp_path / "words.npz").write_bytes((built(SCREEN) / "words.npz").read_bytes()[:size])
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        word_model_in(tmp_path)


@pytest.mark.slow
def test_a_killed_build_leaves_no_model_and_the_next_one_finishes(tmp_path):
    product = Product(tmp_path / "home", tmp_path / "models")
    command = ["python", "-m", "factlight_export", "build", "encoder"]
    with subprocess.Popen(command, env=product.environment()) as build:
        eventually(lambda: any((tmp_path / "models").glob(".*.partial/*")), 300)
        build.send_signal(signal.SIGKILL)
    assert not ENCODER.folder(tmp_path / "models").exists()
    assert "The encoder model is ready" in product.run("build", "encoder").stderr
    assert not any((tmp_path / "models").glob(".*.partial"))
