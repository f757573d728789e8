"""The arguments that the simulator accepts. NaN is outside every range."""

from roadsight.errors import UsageError

MOST_CAMERAS = 100
LONGEST_S = 86_400
"""For all cameras together, because their traffic is held in memory."""
_FPS = (0.1, 240)
_SIDE_PX = (32, 4096)
_MOST_ELONGATED = 4


def check_above_zero(name: str, value: float, most: float) -> None:
    if not 0 < value <= most:
        raise UsageError(f"{name} must be above 0 and at most {most:g}, not {value}")


def check_duration(duration_s: float, cameras: int = 1) -> None:
    check_above_zero("duration", duration_s, LONGEST_S)
    if duration_s * cameras > LONGEST_S:
        raise UsageError(
            f"duration must be at most {LONGEST_S // cameras} s with {cameras} "
            f"cameras, not {duration_s:g}"
        )


def check_fps(fps: float) -> None:
    least, most = _FPS
    if not least <= fps <= most:
        raise UsageError(f"fps must be from {least} to {most}, not {fps}")


def check_size(width: int, height: int) -> None:
    least, most = _SIDE_PX
    if not (least <= width <= most and least <= height <= most):
        raise UsageError(
            f"the picture must be at least {least}x{least} and at most {most}x{most}, "
            f"not {width}x{height}"
        )
    if max(width, height) > _MOST_ELONGATED * min(width, height):
        raise UsageError(
            f"one side of the picture must be at most {_MOST_ELONGATED} times the "
            f"other, not {width}x{height}"
        )


def check_video_size(width: int, height: int) -> None:
    # The encoder would stretch an odd size, and the true boxes would no longer fit.
    if width % 2 or height % 2:
        raise UsageError(
            f"a video's width and height must be even, not {width}x{height}"
        )
    check_size(width, height)
