"""Videos through the real server, command line and models."""

import json

import pytest
from PIL import Image
from support.videos import ball, data_url, rolling, write_video

from factlight import AsyncClient, InvalidRequest
from factlight_server.models.video_design import Reading
from factlight_server.stages.video.scenes import rounds_of

pytestmark = pytest.mark.usefixtures("video_models")
TRUE, FALSE = "A red circle on a white background", "Firefighters rescue a dog from a flooded street"
FRAMES = [data_url(ball(step=step)) for step in (0, 30)]


def codes(check):
    return [warning.code for warning in check.warnings]


def test_frames_get_a_finding_and_a_trace_at_once_but_no_verdict(server):
    fitting, other = (
        server.client.check(title=title, frames=FRAMES, frame_times=[1, 2.5], depth="screen") for title in (TRUE, FALSE)
    )
    assert fitting.footage.p_mismatch < 0.5 < other.footage.p_mismatch
    assert (fitting.footage.finding, other.footage.finding) == ("match", "mismatch")
    assert (other.kind, other.status, other.verdict, codes(other)) == (
        "video",
        "done",
        "uncertain",
        ["footage_mismatch"],
    )
    trace = fitting.footage.trace
    assert [frame.seconds for frame in trace] == [1, 2.5]
    assert sum(frame.weight for frame in trace) == pytest.approx(1, abs=1e-3)
    words = {one.word for frame in trace for one in frame.words}
    assert words and words <= set(TRUE.split())


@pytest.mark.parametrize(
    ("title", "frames", "code"),
    [
        (FALSE, [data_url(Image.new("RGB", (64, 64)))], "blank_footage"),
        ("Die Feuerwehr rettet einen Hund aus der überfluteten Straße", FRAMES, "unsupported_language"),
        ("", FRAMES, "short_title"),
        (TRUE, FRAMES[:1], "one_picture"),
    ],
)
def test_it_stays_quiet_where_it_cannot_judge(server, title, frames, code):
    check = server.client.check(title=title, frames=frames, depth="screen")
    assert (check.footage.finding, check.footage.abstention.code, codes(check)) == ("unsure", code, [])


def test_frames_are_read_evenly_and_none_that_repeats_a_scene():
    shades = [Image.new("RGB", (32, 32), (16 * step,) * 3) for step in range(16)]
    assert rounds_of(shades, Reading()) == [[2, 6, 10, 14], list(range(0, 16, 2)), list(range(16))]
    assert rounds_of(shades[:1] * 12 + shades[9:10] * 4, Reading()) == [[2, 6, 14]] * 3
    assert rounds_of(shades[:1], Reading()) == [[0]] * 3
    assert rounds_of(shades[:1] * 3, None) == [[0, 1, 2]]


def test_a_clear_case_is_settled_on_four_frames_and_the_rest_have_no_weight(server):
    frames = [data_url(ball(colour, step)) for colour in ("red", "blue", "black", "green") for step in (0, 15, 30, 45)]
    trace = server.client.check(title=FALSE, frames=frames, depth="screen").footage.trace
    assert len(trace) == 16 and [at for at, frame in enumerate(trace) if frame.weight] == [2, 6, 10, 14]


def test_an_upload_is_read_and_heard_and_its_spoken_claim_is_weighed(server, tmp_path):
    file = write_video(tmp_path / "clip.mp4", [ball(words="BRIDGE CLOSED")] * 2, speech=True)
    evidence = [{"url": "https://town.example/a", "text": "The city closed the old bridge on Tuesday, officials said."}]
    check = server.finish(video=file, title="Watch! #news", evidence=evidence, depth="evidence")
    assert check.footage.screen_text == "BRIDGE CLOSED"
    assert "old bridge on tuesday" in check.footage.transcript.lower()
    assert (check.claim.origin, check.verdict, check.basis) == ("speech", "real", "evidence")

    assert server.http.get(f"/v1/checks/{check.id}/video").content == file.read_bytes()
    kept = set((server.product.home / "uploads").iterdir())
    server.client.delete(check)
    assert len(kept - set((server.product.home / "uploads").iterdir())) == 1


async def test_the_async_client_uploads_and_captions_replace_listening(server, tmp_path):
    async with AsyncClient(server.url) as client:
        video = await client.upload(rolling(tmp_path / "clip.webm", count=2, speech=True))
        said = "The ferry to Skerry Point costs 12 euros."
        check = await client.wait(await client.check(video=video, title=TRUE, transcript=said, depth="evidence"))
    assert (check.footage.transcript, check.claim.text) == ("", TRUE)
    assert [other.claim.text for other in check.other_claims] == [said]


def test_bad_footage_is_refused_and_nothing_is_kept(product, tmp_path):
    server = product.serve()
    (tmp_path / "text.mp4").write_text("Not a video.")
    for fields, cause in [
        ({"video": tmp_path / "text.mp4"}, "not an MP4"),
        ({"video": "0" * 64}, "no uploaded video"),
        ({"frames": [FRAMES[0], "data:image/png;base64,AAAA"]}, "Frame 2"),
        ({"frames": FRAMES, "frame_times": [1]}, "one time for each"),
    ]:
        with pytest.raises(InvalidRequest, match=cause):
            server.client.check(title=TRUE, **fields)
    assert "empty" in server.http.post("/v1/videos").json()["detail"]
    assert list((product.home / "uploads").iterdir()) == []
    with server.http.stream(
        "POST", "/v1/checks", json={"title": TRUE, "file": str(rolling(tmp_path / "a.mp4"))}
    ) as sent:
        assert json.loads(sent.read())["kind"] == "article"


def test_check_and_eval_take_video_files(product, server, tmp_path):
    rolling(tmp_path / "clip.gif", count=2)
    ball().save(tmp_path / "still.png")
    arguments = ["check", tmp_path / "clip.gif", tmp_path / "still.png", "--title", FALSE, "--depth", "screen"]
    here, there = product.json_lines(*arguments), product.json_lines(*arguments, "--server", server.url)
    assert [len(check["footage"]["trace"]) for check in here] == [2, 1]
    assert [check["footage"] for check in here] == [check["footage"] for check in there]

    (tmp_path / "rows.csv").write_text(f"label,title,video\nreal,{TRUE},clip.gif\nfake,{FALSE},clip.gif\n")
    (report,) = product.json_lines("eval", tmp_path / "rows.csv")
    assert report["auc"]["value"] == report["balanced_accuracy"]["value"] == 1
