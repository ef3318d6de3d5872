"""A recording's claims, each with its time: from captions, speech and the text in its frames."""

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.videos import SPEECH, write_video

from factlight import InvalidRequest
from factlight_server.inputs.decoding import SAMPLE_RATE, examine, read_sound
from factlight_server.stages.video.screen_text import without_subtitles
from factlight_server.text.captions import Said, in_pieces, spoken_words

SOURCE = {
    "text": "The city closed the old bridge on Tuesday. Only 40 people crossed the river by boat. "
    "The ferry to Skerry Point costs 12 euros. The Skerry Point lighthouse is 31 metres tall."
}
CODECS = {".mp3": "libmp3lame", ".m4a": "aac", ".wav": "pcm_s16le", ".opus": "libopus", ".ogg": "libopus"}


def write_sound(path, silent_seconds=0):
    sound = np.concatenate([np.zeros(silent_seconds * SAMPLE_RATE, np.float32), *read_sound(SPEECH, 30)])
    frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix], rate=SAMPLE_RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode()])
    return path


def slide(words):
    picture = Image.new("RGB", (800, 240), "white")
    ImageDraw.Draw(picture).text((15, 90), words, "black", font_size=32)
    return picture


def claims_of(check):
    return [(one.seconds, one.verdict) for one in check.sentences if one.verdict]


@pytest.mark.parametrize(
    "transcript",
    [
        "WEBVTT\n\n00:04.500 --> 00:06.000\nIt broke.\n\n01:02:03.000 --> 01:02:05.000\nIt was dry.",
        "1\r\n00:00:04,500 --> 00:00:06,000\r\nIt broke.\r\n\r\n2\r\n01:02:03,000 --> 01:02:05,000\r\nIt was dry.",
        "[0:04.5] It broke.\n[1:02:03] It was dry.",
        "Ada Marsh 0:04.5\nIt broke.\nSpeaker 2 1:02:03\nIt was dry.",
    ],
)
def test_each_form_of_transcript_keeps_its_times(transcript):
    assert list(in_pieces(*spoken_words(transcript))) == [Said(4.5, "It broke. "), Said(3723, "It was dry.")]


def test_a_subtitle_is_dropped_but_a_banner_with_another_figure_is_not():
    heard, *shown = Said(0, "The fare is 12 euros today. "), *(Said(1, f"The fare is {n}", "screen") for n in (12, 21))
    assert list(without_subtitles([heard, *shown])) == [heard, shown[1]]


@pytest.mark.parametrize("ending", CODECS)
def test_each_kind_of_sound_file_is_read_whole(ending, tmp_path):
    file = write_sound(tmp_path / f"note{ending}")
    assert examine(file) == "sound"
    assert sum(map(len, read_sound(file, 30))) == pytest.approx(sum(map(len, read_sound(SPEECH, 30))), rel=0.03)


def test_a_late_false_claim_in_captions_takes_the_titles_tick(server, llm):
    chatter = [f"[{minute}:00] Well, thank you all so much for watching, part {minute}!" for minute in range(2, 50)]
    lines = ["[0:05] The ferry to Skerry Point", "[0:07] costs 12 euros.", *chatter]
    transcript = "\n".join([*lines, "[1:55:00] The Skerry Point lighthouse is 90 metres tall."])
    fields = {"kind": "video", "title": "The city closed the old bridge on Tuesday", "evidence": [SOURCE]}
    states = list(server.client.stream(server.client.check(**fields, transcript=transcript, depth="evidence")))
    check = states[-1]
    assert [one for one in claims_of(check) if one[1] != "uncertain"] == [(5, "real"), (6900, "fake")]
    assert (check.verdict, check.evidence.verdict) == ("uncertain", "real")
    assert any(0 < len(one.sentences) < len(check.sentences) for one in states)
    words = spoken_words(transcript)[0]
    assert all(words[one.start :].startswith(one.text) for one in check.sentences)


def test_a_voice_note_is_heard_across_the_models_half_minutes(server, llm, video_models, tmp_path):
    check = server.finish(video=write_sound(tmp_path / "note.opus", 55), evidence=[SOURCE], depth="evidence")
    assert [verdict for _, verdict in claims_of(check)] == ["real", "fake"]
    assert [seconds for seconds, _ in claims_of(check)] == pytest.approx([55, 58], abs=1.5)
    assert check.footage is None and [one.code for one in check.warnings] == ["claim_contradicted"]
    assert check.id in [one.id for one in server.client.checks(q="old bridge tuesday", badge="warning")]


def test_text_in_the_frames_is_checked_once_at_its_time(product, video_models, tmp_path):
    slides = [slide(words) for words in ("", "The Skerry Point lighthouse is 90 metres tall.") for _ in range(4)]
    (tmp_path / "source.txt").write_text(SOURCE["text"])
    film, title = write_video(tmp_path / "clip.mp4", slides, rate=1), "The ferry to Skerry Point costs 12 euros"
    done = product.run("check", film, "--title", title, "--evidence", tmp_path / "source.txt")
    assert done.stdout.count("04 [CONTRADICTED] On screen: The Skerry Point lighthouse") == 1, done.stdout + done.stderr
    assert "ONE OF ITS CLAIMS IS CONTRADICTED" in done.stdout


@pytest.mark.parametrize("data", [b"ID3" + bytes(900), b"RIFF\x24\0\0\0WAVE", b"#EXTM3U\n#EXTINF:1,\nnote.mp3\n"])
def test_a_file_with_no_sound_in_it_is_refused(server, data, tmp_path):
    (tmp_path / "note.mp3").write_bytes(data)
    with pytest.raises(InvalidRequest, match="damaged"):
        server.client.check(video=tmp_path / "note.mp3")
