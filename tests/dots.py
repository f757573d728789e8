"""A DeepLabCut project of painted dots, and a net of a few nodes that finds them."""

import json

import cv2
import numpy as np
import onnx

PARTS = ("blue", "green", "red")
WIDTH, HEIGHT = 160, 120


def painted(points, shade=40):
    picture = np.full((HEIGHT, WIDTH, 3), shade, np.uint8)
    for point, colour in zip(points, np.eye(3) * 255, strict=True):
        if np.isfinite(point).all():
            centre = np.round(np.array(point) * 16).astype(int).tolist()
            cv2.circle(picture, centre, 6 * 16, colour.tolist(), -1, cv2.LINE_AA, 4)
    return picture


def table(rows, parts=PARTS):
    lines = [
        ["scorer", *["lab"] * 2 * len(parts)],
        ["bodyparts", *np.repeat(parts, 2)],
        ["coords", *["x", "y"] * len(parts)],
        *([name, *np.ravel(points).astype(str)] for name, points in rows.items()),
    ]
    return "".join(",".join(line).replace("nan", "") + "\n" for line in lines)


def write_project(folder, individuals="abc", pictures=4):
    """The dots lie from left to right. Each first picture lacks its red one."""
    random = np.random.default_rng(0)
    for index, individual in enumerate(individuals):
        rows = {}
        (folder / "labeled-data" / individual).mkdir(parents=True)
        for number in range(pictures):
            points = random.uniform(0, [20, 80], (3, 2))
            points += [[20, 20], [70, 20], [120, 20]]
            points[2] = points[2] if number else np.nan
            rows[name := f"labeled-data/{individual}/{number}.png"] = points
            cv2.imwrite(str(folder / name), painted(points, 30 + 10 * index))
        labels = folder / "labeled-data" / individual / "CollectedData_lab.csv"
        labels.write_text(table(rows))
    return folder


def write_model(path):
    """Each channel's brightness in a cell is its part's heat."""
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17]>
        dots (uint8[1, 96, 128, 3] pictures)
            => (float[1, 3, 24, 32] heat, float[1, 6, 24, 32] offsets)
        <float gain = {0.06}, float floor = {12}, float zero = {0}> {
            numbers = Cast <to = 1> (pictures)
            planes = Transpose <perm = [0, 3, 1, 2]> (numbers)
            cells = AveragePool <kernel_shape = [4, 4], strides = [4, 4]> (planes)
            gained = Mul (cells, gain)
            heat = Sub (gained, floor)
            both = Concat <axis = 1> (cells, cells)
            offsets = Mul (both, zero)
        }""")
    onnx.helper.set_model_props(model, {"parts": json.dumps(PARTS)})
    onnx.save(model, path)
    return path
