"""Packets that were relayed as plain data decode to the frames of the file itself."""

from fractions import Fraction

import numpy as np
import pytest

from roadsight.video.decoding import played
from roadsight.video.files import FileFootage, probe
from roadsight.video.footage import Loss
from roadsight.video.packets import Opening
from roadsight.video.relay import video_chunks
from tests.footage import Car, frames, write
from tests.video.test_formats import QUIET_X265, remuxed


def relayed(footage):
    opened = False
    for chunk in video_chunks(footage.coded(), 0.25):
        if chunk.codec and not opened:
            opened = True
            yield Opening(chunk.codec.decoder(), chunk.showing)
        yield from (packet.packet(None) for packet in chunk.packets)
        if chunk.closing:
            yield chunk.closing


def seen(items):
    return [
        each if isinstance(each, Loss) else (each.time_s, each.fitted(999).tobytes())
        for each in items
    ]


def assert_same(path):
    footage = FileFootage((probe(path),), None, (0.0,))
    direct = seen(footage.frames())
    assert len(direct) >= 5
    assert seen(played(relayed(footage))) == direct


def turned(_, stream):
    stream.set_display_rotation(90)


def anamorphic(_, stream):
    stream.cctx.sample_aspect_ratio = Fraction(4, 3)


def bt709_in_the_container(_, stream):
    stream.cctx.colorspace, stream.cctx.color_range = 1, 2


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("b_frames.mp4", {"options": {"bf": "3"}}),
        ("b_frames.avi", {"options": {"bf": "3"}}),
        ("old.avi", {"codec": "mpeg4"}),
        ("a.ts", {}),
        ("bare.h264", {}),
        ("mjpeg.avi", {"codec": "mjpeg", "pixel_format": "yuvj422p"}),
        ("raw.avi", {"codec": "rawvideo"}),
        ("h265.mp4", {"codec": "libx265", "options": QUIET_X265}),
        ("av1.mkv", {"codec": "libsvtav1", "options": {"preset": "12"}}),
        ("vp9.webm", {"codec": "libvpx-vp9", "options": {"deadline": "realtime"}}),
        ("interlaced.mp4", {"options": {"x264-params": "tff=1"}}),
        ("phone.mp4", {"prepare": turned}),
        ("wide.mp4", {"prepare": anamorphic}),
        ("tagged.mkv", {"codec": "ffv1", "prepare": bt709_in_the_container}),
    ],
)
def test_relayed_file_gives_the_same_pixels_and_times(tmp_path, name, settings):
    pictures = frames([Car(0.3)], 0.6, size=(128, 96))
    assert_same(write(tmp_path / name, pictures, **settings))


def test_frames_before_a_trim_stay_hidden(tmp_path):
    whole = write(tmp_path / "a.mp4", frames([], 1), options={"g": "99", "bf": "0"})
    assert_same(remuxed(whole, tmp_path / "trimmed.mp4", -0.4))


def test_cut_off_file_names_the_same_loss(tmp_path):
    moving = [np.roll(each, 7 * n, 0) for n, each in enumerate(frames([], 4))]
    path = write(tmp_path / "cut.mkv", moving)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    assert_same(path)
