"""Identity switches with the descriptor and with none.

python benchmarks/gluing.py CLIPS     MOT folders with video.mp4 and gt.txt
python benchmarks/gluing.py           simulated traffic
"""

import sys
import tempfile
from pathlib import Path

import roadsight
from roadsight.evaluation.tracks import TrackScores, score_rows
from roadsight.simulation import simulate
from roadsight.tracking.mot import SequenceInfo, read_info, read_mot

TRACKERS = {"descriptor": {}, "none": {"appearance_weight": 0}}
SIMULATED = {"seed": 11, "duration_s": 120, "fps": 5, "width": 960, "height": 540}


def labelled(clips):
    """For each camera, its video, labels and their description."""
    return {
        each.name: (each / "video.mp4", read_mot(each / "gt.txt"), read_info(each))
        for each in sorted(clips.iterdir())
    }


def simulated(out):
    made = simulate(out, **SIMULATED)
    fps, width, height = (SIMULATED[name] for name in ("fps", "width", "height"))
    frames = fps * SIMULATED["duration_s"]
    info = SequenceInfo(frameRate=fps, seqLength=frames, imWidth=width, imHeight=height)
    return {
        name: (out / f"{name}.mp4", read_mot(out / "gt" / f"{name}.txt"), info)
        for name in made.passages
    }


def score(cameras, tracker, out):
    sources = [{"id": name, "source": str(each[0])} for name, each in cameras.items()]
    site = roadsight.Site.model_validate({"cameras": sources, "tracker": tracker})
    roadsight.analyze(out=out, config=site, mot=True)
    return TrackScores.joined(
        score_rows(truth, read_mot(out / "mot" / f"{name}.txt"), info)
        for name, (_, truth, info) in cameras.items()
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        clips = sys.argv[1:]
        cameras = (
            labelled(Path(*clips).absolute()) if clips else simulated(Path(folder))
        )
        for label, tracker in TRACKERS.items():
            found = score(cameras, tracker, Path(folder, label))
            print(
                f"{label}: {found.switches} switches, "
                f"IDF1 {found.idf1:.1f}, HOTA {found.hota:.1f}"
            )
