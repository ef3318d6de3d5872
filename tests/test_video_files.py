"""Decoding videos, and reading labelled sets of them."""

import json

import pytest
from PIL import Image
from support.videos import ball, rolling, write_video

from factlight_export.video.datasets import read_clips, split
from factlight_server.errors import InvalidInput
from factlight_server.inputs.decoding import MAX_VIDEO_BYTES, read_frames
from factlight_server.inputs.files.requests import requests_from
from factlight_server.models.video_design import Sampling


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".webm", ".gif"])
def test_frames_are_spread_over_the_whole_video(tmp_path, suffix):
    pictures = [ball("red" if at < 32 else "blue") for at in range(64)]
    frames = read_frames(write_video(tmp_path / f"clip{suffix}", pictures), Sampling())
    assert [frame.seconds for frame in frames] == pytest.approx([1 + 2 * at for at in range(16)], abs=0.5)
    assert [frame.picture.getpixel((130, 140))[0] > 128 for frame in frames] == [True] * 8 + [False] * 8


def test_the_papers_sampling_takes_every_30th_frame(tmp_path):
    frames = read_frames(rolling(tmp_path / "clip.mp4", count=70, rate=10), Sampling(every=30))
    assert [frame.seconds for frame in frames] == [0, 3, 6]


def test_a_phones_video_is_turned_upright(tmp_path):
    lying = Image.new("RGB", (320, 240), "white")
    lying.paste("black", (0, 0, 100, 240))
    ((_, picture),) = read_frames(write_video(tmp_path / "phone.mov", [lying], rotation=90), Sampling())
    assert picture.size == (240, 320)
    assert picture.getpixel((120, 20))[0] < 50 < picture.getpixel((120, 300))[0]


def test_files_without_a_picture_are_refused_with_the_cause(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "cut.mp4").write_bytes(rolling(tmp_path / "whole.mp4").read_bytes()[:300])
    write_video(tmp_path / "song.mp4", [], speech=True)
    with (tmp_path / "huge.mp4").open("wb") as huge:
        huge.truncate(MAX_VIDEO_BYTES + 1)
    for name, cause in {"empty": "empty", "cut": "damaged", "song": "no picture", "huge": "500 MB"}.items():
        with pytest.raises(InvalidInput, match=cause):
            read_frames(tmp_path / f"{name}.mp4", Sampling())


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile other.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.mp4\n#EXT-X-ENDLIST\n",
    ],
)
@pytest.mark.parametrize("name", ["clip.mp4", "clip.m3u8", "clip.ffconcat"])
def test_a_playlist_does_not_open_the_file_that_it_names(tmp_path, monkeypatch, script, name):
    monkeypatch.chdir(tmp_path)
    rolling(tmp_path / "other.mp4")
    (tmp_path / name).write_text(script)
    with pytest.raises(InvalidInput, match="not an MP4"):
        read_frames(tmp_path / name, Sampling())


def lines(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def test_fakesv_leaves_debunks_out_and_follows_its_split_files(tmp_path):
    labels = {"a": "假", "b": "真", "c": "辟谣", "d": "真"}
    for name in labels:
        (tmp_path / f"{name}.mp4").touch()
    for part, names in {"train": "a\nc\n", "val": "b\n", "test": "d\n"}.items():
        (tmp_path / f"vid_time3_{part}.txt").write_text(names)
    rows = [{"video_id": name, "keywords": "桥塌了", "annotation": label} for name, label in labels.items()]
    parts = split(read_clips(lines(tmp_path / "data.json", rows)))
    assert [[(clip.id, clip.fake) for clip in part] for part in parts] == [
        [("a", True)],
        [("b", False)],
        [("d", False)],
    ]


def test_fakett_is_split_by_time(tmp_path):
    rows = [
        {"video_id": str(at), "description": "A title", "annotation": "fake", "publish_time": 1700000000000 - 1000 * at}
        for at in range(20)
    ]
    for row in rows:
        (tmp_path / f"{row['video_id']}.mp4").touch()
    _, val, test = split(read_clips(lines(tmp_path / "data.json", rows)))
    assert ([clip.id for clip in test], [clip.id for clip in val]) == (["0", "1", "2"], ["3", "4", "5"])


def test_fakevv_is_read_from_its_conversations(tmp_path):
    (tmp_path / "v7").mkdir()
    (tmp_path / "v7" / "0.jpg").touch()
    turns = [
        {"role": "user", "content": "<image> Is this news fake?\nTitle: A flood in Lyon\nAnswer briefly."},
        {"role": "assistant", "content": "<think>Hm.</think><answer>Yes</answer>"},
    ]
    (clip,) = read_clips(lines(tmp_path / "rows.jsonl", [{"messages": turns, "images": ["/their/disk/v7/0.jpg"]}]))
    assert (clip.title, clip.fake, clip.files[0].name) == ("A flood in Lyon", True, "0.jpg")


def test_a_rows_video_is_found_beside_its_table(tmp_path):
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips" / "a.mp4").touch()
    table = tmp_path / "rows.csv"
    table.write_text('My clips\n\nTitle;Video;Kind;Comments\nA ball;clips\\a.mp4;miscaptioned;"Nice\nOld"\n')
    (request,) = requests_from(str(table))
    assert (request.kind, request.file, request.comments) == ("video", str(tmp_path / "clips/a.mp4"), ["Nice", "Old"])
    table.write_text("title,video\nA ball,b.mp4\n")
    (bad,) = requests_from(str(table))
    assert "there is no file" in str(bad.error)
