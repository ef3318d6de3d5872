"""A damaged model is noticed, named and built again."""

import os
import shutil

import pytest

from factlight_server.errors import InvalidInput
from factlight_server.runtime.catalog import ENCODER, SCREEN
from factlight_server.runtime.inventory import damage_in
from factlight_server.runtime.models import Models
from factlight_server.screen.word_model import word_model_in
from factlight_server.settings import Settings


def test_a_changed_byte_is_damage_and_a_copy_is_not(models, tmp_path):
    folder = shutil.copytree(ENCODER.folder(models), tmp_path / "copy", copy_function=shutil.copyfile)
    assert damage_in(folder) is None
    with (folder / "model.onnx").open("r+b") as file:
        file.seek(10**6)
        file.write(b"damage")
    assert damage_in(folder) == "model.onnx"
    (folder / "manifest.json").write_text("{")
    assert damage_in(folder) == "manifest.json"


async def test_a_truncated_model_is_not_ready_and_is_built_again(models, tmp_path):
    folder = shutil.copytree(ENCODER.folder(models), ENCODER.folder(tmp_path))
    os.truncate(folder / "model.onnx", 1000)
    found = Models(Settings(home=tmp_path, models=tmp_path))
    assert found.state(ENCODER).state == "failed" and "model.onnx" in found.state(ENCODER).detail
    assert (await found.load(ENCODER)).run("It works.").any() and found.state(ENCODER).state == "ready"


@pytest.mark.parametrize("size", [0, 1000])
def test_a_truncated_word_model_is_named(models, tmp_path, size):
    (tmp_path / "words.npz").write_bytes((SCREEN.folder(models) / "words.npz").read_bytes()[:size])
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        word_model_in(tmp_path)
