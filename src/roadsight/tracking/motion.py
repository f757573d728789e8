"""How boxes move: a Kalman filter on elapsed time, for many tracks at once.

A state is the four edges of a box, then their velocities in pixels a second. Vehicles
keep their velocity on the road rather than in the picture, so a box that grows also
speeds up, as perspective demands.
"""

from dataclasses import dataclass

import numpy as np

from roadsight.records import Array
from roadsight.tracking.settings import TrackerSettings

_EDGES = np.arange(4)
_IDENTITY = np.eye(4)
_TO_SIDES = np.array([[-1, 0, -1, 0], [0, -1, 0, -1], [1, 0, 1, 0], [0, 1, 0, 1.0]])
_SHIFTS = np.abs(_TO_SIDES)
OUTWARDS = np.array([-1, -1, 1, 1.0])
_BORDER_SHARE = 0.006
_TAIL_DEGREES = 5.0
"""Of Student's t: a detector's errors have far heavier tails than a Gaussian."""


def sides(xyxy: Array) -> Array:
    """(N, 4) width, height, width and height: the scale of each edge."""
    lengths: Array = np.maximum(xyxy @ _TO_SIDES, 1.0)
    return lengths


def sizes(xyxy: Array) -> Array:
    """(N,) the side of a square of the same area."""
    lengths = sides(xyxy)
    size: Array = np.sqrt(lengths[:, 0] * lengths[:, 1])
    return size


@dataclass(frozen=True, slots=True)
class Forecast:
    """Where tracks are expected, and how surely."""

    means: Array
    """(N, 8)"""
    covariances: Array
    """(N, 8, 8)"""
    xyxy: Array
    """(N, 4) the part of each box that is inside the picture."""
    precisions: Array
    """(N, 4, 4) inverse covariance of the expected detection."""
    peaks: Array
    """(N,) log-density of a detection just as expected, with lengths in sizes."""

    def fit(self, xyxy: Array) -> Array:
        """(N, M) log-likelihood of each box under each track."""
        errors = xyxy - self.xyxy[:, None]
        distances = np.einsum("nmi,nmi->nm", errors @ self.precisions, errors)
        falls = (_TAIL_DEGREES + 4) / 2 * np.log1p(distances / _TAIL_DEGREES)
        fits: Array = self.peaks[:, None] - falls
        return fits


class MotionModel:
    """Holds no state of any track."""

    def __init__(self, width: int, height: int, settings: TrackerSettings) -> None:
        self._settings = settings
        self._limits = np.array([width, height, width, height], float)
        margin_px = max(_BORDER_SHARE * max(width, height), 1.5)
        self._border = np.array([0, 0, width, height]) * OUTWARDS - margin_px

    def cut_edges(self, xyxy: Array) -> Array:
        """(N, 4) whether each edge is the picture's rather than the vehicle's."""
        cut: Array = xyxy * OUTWARDS >= self._border
        return cut

    def visible(self, xyxy: Array) -> Array:
        inside: Array = np.minimum(np.maximum(xyxy, 0), self._limits)
        return inside

    def unknown_velocity(self, xyxy: Array) -> Array:
        """(N, 4, 4) covariance of the velocity of a vehicle seen only once."""
        speed = self._settings.first_speed
        lengths = sides(xyxy)
        growth = lengths * OUTWARDS * speed * self._settings.first_growth
        own = lengths * speed * (0.04 + 0.4 * self.cut_edges(xyxy))
        spread: Array = (
            (speed * sizes(xyxy))[:, None, None] ** 2 * _SHIFTS
            + growth[:, :, None] * growth[:, None]
            + own[:, None] ** 2 * _IDENTITY
        )
        return spread

    def start(
        self, xyxy: Array, scores: Array, velocities: Array, spreads: Array
    ) -> tuple[Array, Array]:
        """Means and covariances of new tracks."""
        covariances = np.zeros((len(xyxy), 8, 8))
        covariances[:, _EDGES, _EDGES] = self._box_variances(sides(xyxy), scores)
        covariances[:, 4:, 4:] = spreads
        return np.concatenate([xyxy, velocities], axis=1), covariances

    def forecast(
        self, means: Array, covariances: Array, elapsed_s: Array, scores: Array
    ) -> Forecast:
        """`scores` are each track's latest, which tell how exact its boxes are."""
        count = len(means)
        lengths, cut = sides(means[:, :4]), self.cut_edges(means[:, :4])
        zoom = self._zoom(means, lengths, cut, elapsed_s)
        steps = np.zeros((count, 2, 2))
        steps[:, 0, 0] = 1
        steps[:, 0, 1] = elapsed_s * zoom
        steps[:, 1, 1] = zoom * zoom
        transitions = _for_each_edge(steps, _IDENTITY[None])

        steps[:, 0, 0] = elapsed_s**3 / 3
        steps[:, 0, 1] = steps[:, 1, 0] = elapsed_s**2 / 2
        steps[:, 1, 1] = elapsed_s
        drift = _for_each_edge(steps, self._drift(means[:, 4:], lengths, cut))

        means = (transitions @ means[:, :, None])[:, :, 0]
        covariances = transitions @ covariances @ transitions.transpose(0, 2, 1) + drift
        lengths = lengths * zoom[:, None]
        noise = self._box_variances(lengths, scores)[:, None] * _IDENTITY
        spreads = covariances[:, :4, :4] + noise
        areas = lengths[:, 0] * lengths[:, 1]
        peaks = -0.5 * np.log(np.linalg.det(spreads) / areas**4) - 2 * np.log(2 * np.pi)
        expected = self.visible(means[:, :4])
        return Forecast(means, covariances, expected, np.linalg.inv(spreads), peaks)

    def correct(
        self, forecast: Forecast, rows: Array, xyxy: Array
    ) -> tuple[Array, Array]:
        """Means and covariances of the tracks `rows`, given a box for each."""
        means, covariances = forecast.means[rows], forecast.covariances[rows]
        gains = covariances[:, :, :4] @ forecast.precisions[rows]
        errors = xyxy - means[:, :4]
        means = means + (gains @ errors[:, :, None])[:, :, 0]
        covariances = covariances - gains @ covariances[:, :4]
        return means, (covariances + covariances.transpose(0, 2, 1)) / 2

    def _box_variances(self, lengths: Array, scores: Array) -> Array:
        shares = self._settings.box_noise * (3 - 2 * scores)
        variances: Array = (lengths * shares[:, None]) ** 2
        return variances + self._settings.box_noise_px**2

    @staticmethod
    def _zoom(means: Array, lengths: Array, cut: Array, elapsed_s: Array) -> Array:
        """(N,) how many times larger a vehicle at constant velocity will look."""
        rates = (means[:, 4:] @ _TO_SIDES) / lengths * (cut @ _SHIFTS == 0)
        nearing = (rates[:, 0] + rates[:, 1]) / 2 * elapsed_s
        zoom: Array = 1 / (1 - np.minimum(nearing, 0.4))
        return zoom

    def _drift(self, velocities: Array, lengths: Array, cut: Array) -> Array:
        """(N, 4, 4) covariance that the velocities gain in a second."""
        settings = self._settings
        along = velocities * settings.manoeuvre
        speeds_squared = np.einsum("ni,ni->n", along, along)
        across = settings.acceleration**2 * lengths[:, 0] * lengths[:, 1]
        across += settings.turning**2 * speeds_squared
        own = (lengths * settings.reshaping) ** 2 + 0.02 * speeds_squared[:, None]
        own += cut * (lengths**2 + speeds_squared[:, None])
        drift: Array = (
            along[:, :, None] * along[:, None]
            + across[:, None, None] * _SHIFTS
            + own[:, None] * _IDENTITY
        )
        return drift


def _for_each_edge(steps: Array, edges: Array) -> Array:
    """(N, 8, 8) Kronecker products of (N, 2, 2) and (N, 4, 4)."""
    products: Array = steps[:, :, None, :, None] * edges[:, None, :, None, :]
    return products.reshape(-1, 8, 8)
