"""Every kind of file gives the frames and times of a plain MP4."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from roadsight.errors import InputError
from roadsight.video.files import FileFootage, probe
from roadsight.video.footage import Loss
from tests.footage import FPS, HEIGHT, WIDTH, Car, clip, frames, write

CARS = [Car(0.5)]
QUIET_X265 = {"preset": "ultrafast", "x265-params": f"log-level=none:keyint={FPS}"}


def read(path):
    items = list(FileFootage((probe(path),), None, (0.0,)).frames())
    losses = [each.message for each in items if isinstance(each, Loss)]
    return [each for each in items if not isinstance(each, Loss)], losses


def difference(frame, expected):
    return cv2.absdiff(frame.picture((WIDTH, HEIGHT)), expected).mean()


def assert_plain(path, expected=None, size=(WIDTH, HEIGHT)):
    expected = expected or list(frames(CARS, 1))
    found, losses = read(path)
    assert not losses
    times_s = np.arange(FPS) / FPS
    assert [each.time_s for each in found] == pytest.approx(times_s, abs=0.002)
    assert (found[0].width, found[0].height) == size
    assert max(map(difference, found, expected, strict=True)) < 5


@pytest.mark.parametrize(
    ("name", "codec", "pixel_format", "options"),
    [
        ("plain.mp4", "libx264", "yuv420p", None),
        ("b_frames.mp4", "libx264", "yuv420p", {"bf": "3"}),
        ("b_frames.avi", "libx264", "yuv420p", {"bf": "3"}),
        ("old.avi", "mpeg4", "yuv420p", {"b": "4M"}),
        ("a.mkv", "libx264", "yuv420p", None),
        ("a.mov", "libx264", "yuv420p", None),
        ("a.ts", "libx264", "yuv420p", {"bf": "2"}),
        ("mjpeg.avi", "mjpeg", "yuvj422p", {"b": "8M"}),
        ("h265.mp4", "libx265", "yuv420p", QUIET_X265),
        ("av1.mkv", "libsvtav1", "yuv420p", {"preset": "12"}),
        ("vp9.webm", "libvpx-vp9", "yuv420p", {"deadline": "realtime", "b": "2M"}),
        ("ten_bit.mp4", "libx264", "yuv420p10le", None),
        ("full_chroma.mp4", "libx264", "yuv444p", None),
        ("rgb.mkv", "ffv1", "bgr0", None),
        ("interlaced.mp4", "libx264", "yuv420p", {"x264-params": "tff=1"}),
        ("12:30 %d é.mp4", "libx264", "yuv420p", None),
    ],
)
def test_file_reads_as_a_plain_mp4(tmp_path, name, codec, pixel_format, options):
    settings = {"codec": codec, "pixel_format": pixel_format, "options": options}
    assert_plain(write(tmp_path / name, frames(CARS, 1), **settings))


def test_grey_video_stays_grey(tmp_path):
    path = write(
        tmp_path / "grey.mkv", frames([], 1), codec="ffv1", pixel_format="gray"
    )
    assert_plain(path, list(frames([], 1)))


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv444p"])
def test_odd_sides_are_kept(tmp_path, pixel_format):
    pictures = frames(CARS, 1, size=(321, 193))
    path = write(
        tmp_path / "odd.mkv", pictures, codec="ffv1", pixel_format=pixel_format
    )
    assert_plain(path, size=(321, 193))


def test_pixels_that_are_not_square_are_stretched(tmp_path):
    def anamorphic(_, stream):
        stream.cctx.sample_aspect_ratio = Fraction(4, 3)

    pictures = frames(CARS, 1, size=(240, HEIGHT))
    assert_plain(write(tmp_path / "wide.mp4", pictures, prepare=anamorphic))


def test_sound_track_in_front_changes_nothing(tmp_path):
    assert_plain(write(tmp_path / "sound.mp4", frames(CARS, 1), audio_first=True))


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_phone_clip_is_upright(tmp_path, quarter_turns):
    def tagged(_, stream):
        stream.set_display_rotation(90 * quarter_turns)

    lying = [np.rot90(each, -quarter_turns).copy() for each in frames(CARS, 1)]
    assert_plain(write(tmp_path / "phone.mp4", lying, prepare=tagged))


def test_times_come_from_stamps_whatever_the_header_says(tmp_path):
    times_s = [0, 0.04, 0.08, 0.3, 0.7, 0.75, 1.5, 1.54]
    path = write(tmp_path / "a.mkv", frames(CARS, 8 / FPS), fps=60, times_s=times_s)
    assert [each.time_s for each in read(path)[0]] == pytest.approx(times_s, abs=0.002)


@pytest.mark.parametrize(
    ("codec", "options"), [("libx264", None), ("libx265", QUIET_X265)]
)
def test_nothing_is_given_before_the_first_keyframe(tmp_path, codec, options):
    whole = write(tmp_path / "whole.ts", frames(CARS, 3), codec=codec, options=options)
    with av.open(whole) as container:
        offset = [packet.pos for packet in container.demux()][5]
    (tmp_path / "joined.ts").write_bytes(whole.read_bytes()[offset:])
    found, _ = read(tmp_path / "joined.ts")
    expected = list(frames(CARS, 3))[-len(found) :]
    assert 25 <= len(found) <= 2 * FPS + 3
    assert max(map(difference, found, expected, strict=True)) < 5


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.avi"])
def test_cut_off_file_gives_what_it_has_and_names_the_loss(tmp_path, name):
    moving_road = [np.roll(each, 7 * n, 0) for n, each in enumerate(frames(CARS, 6))]
    index_first = {"movflags": "+faststart"} if name.endswith("mp4") else None
    path = write(tmp_path / name, moving_road, container_options=index_first)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    found, losses = read(path)
    assert 2 * FPS < len(found) < 4 * FPS
    assert losses
    assert all(name in loss for loss in losses)


def test_damage_costs_frames_up_to_the_next_keyframe_only(tmp_path):
    path = clip(tmp_path / "damaged.mp4", [Car(1.5)], 3)
    with av.open(path) as container:
        packet = list(container.demux())[FPS]
    content = bytearray(path.read_bytes())
    content[packet.pos + 200 : packet.pos + packet.size] = bytes(packet.size - 200)
    path.write_bytes(content)
    found, losses = read(path)
    numbers = [round(each.time_s * FPS) for each in found]
    assert numbers == [*range(FPS), *range(2 * FPS, 3 * FPS)]
    assert "damaged" in losses[0]


def test_files_with_no_video_are_named_with_the_cause(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("not a video\n" * 50)
    with av.open(tmp_path / "sound.mp4", "w") as container:
        stream = container.add_stream("aac", rate=8000)
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 8000), "f4"), "fltp", "mono")
        sound.sample_rate = 8000
        container.mux([*stream.encode(sound), *stream.encode(None)])
    causes = {
        "empty": "empty",
        "text": "not a video",
        "sound": "no video",
        "x": "No such",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=rf"{name}\.mp4: .*{cause}"):
            probe(tmp_path / f"{name}.mp4")


def remuxed(source, target, shift_s):
    with av.open(source) as reader, av.open(target, "w") as writer:
        stream = writer.add_stream_from_template(reader.streams.video[0])
        for packet in filter(lambda each: each.size, reader.demux()):
            ticks = round(shift_s / packet.time_base)
            packet.pts, packet.dts = packet.pts + ticks, packet.dts + ticks
            packet.stream = stream
            writer.mux(packet)
    return target


def test_mp4_trimmed_between_keyframes_starts_at_its_trim(tmp_path):
    whole = write(
        tmp_path / "a.mp4",
        frames(CARS, 1.4, from_s=-0.4),
        options={"g": "99", "bf": "0"},
    )
    assert_plain(remuxed(whole, tmp_path / "trimmed.mp4", -0.4))


def test_mkv_whose_stamps_start_late_is_whole(tmp_path):
    assert_plain(remuxed(clip(tmp_path / "a.mp4", CARS, 1), tmp_path / "late.mkv", 100))


def test_bare_h264_is_timed_by_its_own_rate(tmp_path):
    assert_plain(clip(tmp_path / "bare.h264", CARS, 1))


def test_clock_that_is_reset_in_a_transport_stream_adds_no_time(tmp_path):
    plain = clip(tmp_path / "a.mp4", CARS, 1)
    halves = [remuxed(plain, tmp_path / f"{each}.ts", each) for each in (5000, 0)]
    (tmp_path / "reset.ts").write_bytes(b"".join(each.read_bytes() for each in halves))
    assert read(tmp_path / "reset.ts")[0][-1].time_s == pytest.approx(2, abs=0.25)
