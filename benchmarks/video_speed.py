"""The time and memory of a video's check. Usage: video_speed.py CLIPS

Each timed request has frames that the server has not seen.
"""

import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import av
from common import milliseconds, running_server
from PIL import Image

from factlight import Client
from factlight_export.video.datasets import read_clips
from factlight_server.inputs.decoding import read_frames
from factlight_server.inputs.pictures import as_data_url
from factlight_server.models.catalog import VIDEO, VIDEO_ENCODER
from factlight_server.models.video_design import Sampling
from factlight_server.settings import read_settings
from factlight_server.stages.video.model import VideoModel
from factlight_server.stages.video.siglip import SiglipEncoder


def peak_megabytes(pictures: list[Image.Image], minutes: int) -> float:
    with TemporaryDirectory() as folder:
        file = Path(folder) / "long.mp4"
        with av.open(file, "w") as container:
            stream = container.add_stream("libx264", rate=25, options={"preset": "ultrafast"})
            stream.width, stream.height = 640, 360
            frames = [av.VideoFrame.from_image(one).reformat(640, 360, "yuv420p") for one in pictures]
            for at in range(minutes * 60 * 25):
                frame = frames[at // 25 % len(frames)]
                frame.pts = at
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        command = ["factlight", "check", str(file), "--title", "A long video of many things", "--depth", "screen"]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1000


def footage_milliseconds(requests: list[tuple[str, list[str]]]) -> list[float]:
    """On a server of its own, which has cached no frame. The first request loads the models."""
    with running_server() as url, Client(url) as client:
        taken = milliseconds(lambda one: client.check(title=one[0], frames=one[1], depth="screen").footage, requests)
    return taken[1:]


def main(table: Path) -> None:
    subprocess.run(["factlight", "build", "video-encoder", "video"], check=True)
    rows = read_clips(table)
    # Each video once, under a true title or a false one.
    clips = {clip.files[0]: clip.title for clip in random.Random(0).sample(rows, len(rows))}
    every = [(title, [one.picture for one in read_frames(file, Sampling())]) for file, title in clips.items()]
    videos = [video for video in every if len(video[1]) == 16]
    for minutes in (1, 10):
        print(f"{minutes} min of video: {peak_megabytes(videos[0][1], minutes):.0f} MB at the peak")

    models = read_settings().models_folder
    model = VideoModel(VIDEO.folder(models), SiglipEncoder(VIDEO_ENCODER.folder(models)))
    texts, frames = [model.encoder.text(title).vectors for title, _ in videos[:9]], model.encoder.frames(videos[0][1])
    for name, count in (("a title", 1), ("a title and 8 more texts", 9)):
        taken = milliseconds(lambda some: model.score(some, frames), [texts[:count]] * 100)
        print(f"H-Forge and the head, on {name}: {median(taken):.1f} ms")

    taken = footage_milliseconds([(title, [as_data_url(one) for one in pictures]) for title, pictures in every])
    print(f"To a `footage` result over HTTP: median {median(taken):.0f} ms, slowest {max(taken):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
