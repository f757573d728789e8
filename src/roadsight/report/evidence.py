"""One picture of why a passage says what it does: each bestshot with its wheels, its
line and its own outputs."""

import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import ascii_lowercase

import cv2
import numpy as np

from roadsight.drafts import write_whole
from roadsight.files import decode_jpeg, encode_jpeg
from roadsight.passages import AxleEvidence, Bestshot, Passage, Wheel
from roadsight.records import Array
from roadsight.report.wording import change_in_words, outputs_in_words, wheel_in_words

LINE_COLOUR = "#56b4e9"
_PICTURE_PX = (760, 340)
_WIDTH_PX = 1240
_MARGIN_PX, _LINE_PX, _LETTER_PX = 14, 22, 9
_PAPER, _INK = 28, (235, 235, 235)


def wheel_colour(wheel: Wheel) -> str:
    if wheel.rejected:
        return "#ff4d5e"
    return "#ffd23c" if wheel.raised else "#3ce07a"


def write_evidence(
    path: Path, title: str, passage: Passage, jpegs: Sequence[bytes | None]
) -> None:
    """`jpegs` are those of its bestshots; None for one that is lost."""
    summary = [
        title,
        "; ".join(outputs_in_words(passage.attributes, passage.axles)),
        *(f"cross-check: {change_in_words(each)}" for each in passage.changes),
    ]
    rows = [_row(np.zeros((0, 0, 3), np.uint8), summary, 0)]
    for shot, jpeg in zip(passage.bestshots, jpegs, strict=True):
        picture = (
            marked(decode_jpeg(jpeg), shot.evidence)
            if jpeg
            else np.zeros((0, 0, 3), np.uint8)
        )
        notes = _notes(shot) if jpeg else ["the picture is lost", *_notes(shot)]
        rows.append(_row(picture, notes, _PICTURE_PX[0] + _MARGIN_PX))
    write_whole(path, encode_jpeg(np.vstack(rows), 92))


def marked(picture: Array, evidence: AxleEvidence) -> Array:
    """Enlarged. Counted wheels are numbered, and rejected ones lettered."""
    sides = np.array(picture.shape[1::-1])
    size = np.maximum(sides * min(_PICTURE_PX / sides), 1).astype(int)
    picture = cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_CUBIC)
    if evidence.line:
        start, end = (np.reshape(evidence.line, (2, 2)) * size).astype(int).tolist()
        cv2.line(picture, start, end, _bgr(LINE_COLOUR), 1, cv2.LINE_AA)
    for name, wheel in _named(evidence.wheels):
        low, high = np.reshape(wheel.xyxy, (2, 2)) * size
        colour, middle = _bgr(wheel_colour(wheel)), (low + high) / 2
        outline = (middle.tolist(), (high - low).tolist(), 0)
        cv2.ellipse(picture, outline, colour, 2, cv2.LINE_AA)
        x, y = int(middle[0]) - 5, max(int(low[1]) - 7, 15)
        cv2.rectangle(
            picture, (x - 3, y - 14), (x + 3 + 10 * len(name), y + 3), (0,), -1
        )
        _write(picture, name, (x, y), colour)
    return picture


def _named(wheels: Sequence[Wheel]) -> list[tuple[str, Wheel]]:
    counted = [wheel for wheel in wheels if not wheel.rejected]
    rejected = [wheel for wheel in wheels if wheel.rejected]
    return [(str(number), wheel) for number, wheel in enumerate(counted, 1)] + [
        (ascii_lowercase[index % 26], wheel) for index, wheel in enumerate(rejected)
    ]


def _notes(shot: Bestshot) -> list[str]:
    return [
        f"at {shot.time_s:.2f} s, quality {shot.quality:.2f}",
        *outputs_in_words(shot.attributes, shot.evidence.axles),
        *(
            f"wheel {name}, {wheel_in_words(wheel)}"
            for name, wheel in _named(shot.evidence.wheels)
            if wheel.rejected or wheel.raised
        ),
    ]


def _row(picture: Array, notes: Iterable[str], indent_px: int) -> Array:
    letters = (_WIDTH_PX - indent_px - 2 * _MARGIN_PX) // _LETTER_PX
    lines = [
        line
        for note in notes
        for line in textwrap.wrap(note, letters, subsequent_indent="    ")
    ]
    height, width = picture.shape[:2]
    rows = max(height, len(lines) * _LINE_PX) + 2 * _MARGIN_PX
    row = np.full((rows, _WIDTH_PX, 3), _PAPER, np.uint8)
    row[_MARGIN_PX : _MARGIN_PX + height, _MARGIN_PX : _MARGIN_PX + width] = picture
    for number, line in enumerate(lines, 1):
        _write(row, line, (_MARGIN_PX + indent_px, 8 + number * _LINE_PX), _INK)
    return row


def _write(
    picture: Array, text: str, corner: tuple[int, int], bgr: tuple[int, ...]
) -> None:
    cv2.putText(
        picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.52, bgr, 1, cv2.LINE_AA
    )


def _bgr(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:])[::-1])
