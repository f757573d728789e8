"""More live cameras than detection can hold. Its capacity is simulated, and so the same
on any machine: the detector of paint sleeps, and one thread holds two cameras."""

import time

from roadsight_services.common.settings import SERVICE_NAMES

from deploy.local.cameras import publishing, rtsp_server
from deploy.local.servers import broker
from roadsight import Site
from tests.cluster.city import PASSWORD, City, metric, wait_for
from tests.footage import MIDDLE_LINE, Car, clip, gaps, stored

HELD = 2
FRAME_S = 1 / (HELD * Site().detect_hz)
THIN_AFTER_S, SKIP_AFTER_S = 3, 9
"""Far under the defaults, so that it all takes a minute or two."""
CHUNK_S = 0.5
WATCHED_S = 25
RELAYS = [name for name in SERVICE_NAMES if name != "gateway"]


def test_twice_and_four_times_the_load(tmp_path, valkey, postgres, record_property):
    video = clip(tmp_path / "a.mp4", [Car(time_s) for time_s in (2, 6, 10)], 12)
    limits = {"thin_after_s": THIN_AFTER_S, "skip_after_s": SKIP_AFTER_S}
    with (
        broker(tmp_path) as kafka,
        rtsp_server(tmp_path, PASSWORD) as rtsp,
        publishing(video, rtsp.port),
        City(
            tmp_path,
            *(kafka.address, valkey.url, postgres.new_database()),
            kafka_partitions=1,
            **limits,
        ) as city,
    ):
        city.start(*RELAYS, PAINT_DELAY_S=str(FRAME_S))
        detection = city.replicas["detection"]
        source = f"rtsp://viewer:{PASSWORD}@{rtsp.address}/cam"

        def shed(how):
            return metric(detection, "roadsight_shed_chunks_total", how=how)

        def delay_s():
            return metric(detection, "roadsight_delay_seconds", camera="0")

        def memory_mb():
            name = "process_resident_memory_bytes"
            return sum(metric(each, name) for each in city.replicas.values()) / 1e6

        def watch(cameras, how):
            """The longest delay, and the growth of memory, once it sheds that way."""
            for number in range(cameras):
                city.put({"id": f"{number}", "source": source, "lines": [MIDDLE_LINE]})
            wait_for(lambda: shed(how) > 4 * cameras)
            before_mb, delays_s = memory_mb(), []
            for _ in range(WATCHED_S):
                time.sleep(1)
                delays_s.append(delay_s())
            assert max(delays_s) < 2 * SKIP_AFTER_S
            assert memory_mb() < 1.1 * before_mb
            return f"delay {max(delays_s):.1f} s, {memory_mb() - before_mb:+.0f} MB"

        twice, four_times = watch(2 * HELD, "thinned"), watch(4 * HELD, "skipped")

        for number in range(1, 4 * HELD):
            city.remove(f"{number}")
        eased_at = time.monotonic()
        wait_for(lambda: delay_s() < 1)
        recovered_s = time.monotonic() - eased_at
        skipped, count = shed("skipped"), len(stored(city.store))
        wait_for(lambda: len(stored(city.store)) >= count + 3)
        assert shed("skipped") == skipped

        # A skip lasts to the next keyframe, so coverage loses more than was skipped.
        shown_s = sum(
            each.end_s - each.start_s for each in gaps(city.store) if each.gap == "shed"
        )
        assert 0.9 * CHUNK_S * skipped <= shown_s <= 4 * CHUNK_S * skipped
    record_property(
        "result",
        f"2x: {twice}; 4x: {four_times}; {CHUNK_S * skipped:.0f} s skipped, "
        f"{shown_s:.0f} s shed in coverage",
    )
    record_property("caught_up_s", recovered_s)
