"""Speech and text in pictures come in their own language, or not at all."""

from pathlib import Path

import pytest
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont
from support.videos import ball, write_video

from factlight_server.errors import InvalidInput
from factlight_server.models import catalog
from factlight_server.models.ocr import read_picture_text
from factlight_server.stages.video.speech import Transcriber


def picture_of(text):
    font = ImageFont.truetype(Path(get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf", 24)
    picture = Image.new("RGB", (int(font.getlength(text)) + 60, 110), "white")
    ImageDraw.Draw(picture).text((30, 35), text, "black", font)
    return picture


@pytest.mark.parametrize("text", ["El río inundó Logroño", "Die große Brücke ist zu", "TAKE ME TO THE TOP"])
def test_latin_letters_are_read_with_their_accents(text):
    assert read_picture_text(picture_of(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "МОСКВА ЗАКРЫЛА МЕТРО",
        "Цена на сахар в 2024 году выросла",
        "Η κυβέρνηση έκλεισε την παλιά γέφυρα",
        "Người dân được nhận tiền hỗ trợ từ ngày mai",
    ],
)
def test_writing_that_the_model_cannot_read_gives_nothing(text):
    assert read_picture_text(picture_of(text)) == ""


def test_speech_in_a_language_that_the_model_is_poor_at_is_reported(built, tmp_path):
    transcriber = Transcriber(built(catalog.SPEECH))
    # The recording is English, so the model's mark for English is given the name of Hindi.
    transcriber._marks["lang_to_id"] = {"<|hi|>": transcriber._marks["lang_to_id"]["<|en|>"]}
    with pytest.raises(InvalidInput, match="not to be in English"):
        list(transcriber.hear(write_video(tmp_path / "clip.mp4", [ball()] * 2, speech=True), 30))
