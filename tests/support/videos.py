"""Drawn pictures, and videos made of them."""

import base64
import io
from pathlib import Path

import av
from PIL import Image, ImageDraw

# Spoken by eSpeak NG: "The city closed the old bridge on Tuesday. More than 300 people crossed the river by boat."
SPEECH = Path(__file__).with_name("synthetic-speech.ogg")
_CODECS = {".webm": "libvpx", ".mp4": "libx264", ".mov": "libx264", ".gif": "gif"}


def ball(colour="red", step=0, words=""):
    picture = Image.new("RGB", (320, 240), "white")
    draw = ImageDraw.Draw(picture)
    draw.ellipse((60 + step % 60, 70, 200 + step % 60, 210), colour)
    draw.text((10, 15), words, "black", font_size=28)
    return picture


def data_url(picture):
    file = io.BytesIO()
    picture.save(file, "JPEG")
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def write_video(path, pictures, rate=2, speech=False, rotation=0):
    with av.open(str(path), "w") as container:
        if pictures:
            stream = container.add_stream(_CODECS[path.suffix], rate=rate)
            stream.width, stream.height = pictures[0].size
            stream.pix_fmt = "rgb8" if path.suffix == ".gif" else "yuv420p"
        if speech:
            sound = container.add_stream("libopus" if path.suffix == ".webm" else "aac", rate=48000, layout="mono")
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_image(picture)))
        if pictures:
            container.mux(stream.encode())
        if speech:
            with av.open(str(SPEECH)) as source:
                for frame in source.decode(audio=0):
                    frame.pts = None
                    container.mux(sound.encode(frame))
            container.mux(sound.encode())
    if rotation:
        # A phone stores the sensor's picture, and a matrix in the track's header that turns it clockwise.
        data = bytearray(path.read_bytes())
        at = data.index(b"tkhd") + 44
        data[at : at + 20] = b"".join(n.to_bytes(4, signed=True) for n in (0, 1 << 16, 0, -1 << 16, 0))
        path.write_bytes(data)
    return path


def rolling(path, colour="red", count=4, **options):
    return write_video(path, [ball(colour, 5 * step) for step in range(count)], **options)
