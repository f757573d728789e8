"""Mends what words make of an embedding, from a few labelled examples."""

import logging
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from roadsight.records import Array

log = logging.getLogger(__name__)

_PENALTIES = (0.3, 0.08, 0.02, 0.005)
_BIAS_PENALTY = 0.1


@dataclass(frozen=True, slots=True)
class Probe:
    trust: float
    """In the words."""
    biases: Array
    weights: Array
    mean: Array

    def __call__(self, pictures: Array, by_words: Array) -> Array:
        """(N, D) embeddings and (N, values) logits in; better logits out."""
        logits: Array = (pictures - self.mean) @ self.weights + self.biases
        return logits + self.trust * by_words


def fit_probe(pictures: Array, by_words: Array, allowed: Array) -> Probe:
    """`allowed` is (N, values) bool. A quarter of the rows choose how far it strays."""
    aside = np.arange(len(pictures)) % 4 == 3
    trials = {
        penalty: _fit(pictures[~aside], by_words[~aside], allowed[~aside], penalty)(
            pictures[aside], by_words[aside]
        )
        for penalty in _PENALTIES
    }
    best = min(trials, key=lambda each: surprise(trials[each], allowed[aside]).sum())
    right = [
        np.take_along_axis(allowed[aside], logits.argmax(1)[:, None], 1).sum()
        for logits in (by_words[aside], trials[best])
    ]
    log.info("Of %d examples, words alone get %d and the probe %d", aside.sum(), *right)
    return _fit(pictures, by_words, allowed, best)


def surprise(logits: Array, allowed: Array) -> Array:
    """(N,) the negative logarithm of the chance given to all the allowed values."""
    nats: Array = logsumexp(logits, axis=1) - logsumexp(logits, axis=1, b=allowed)
    return nats


def _fit(pictures: Array, by_words: Array, allowed: Array, penalty: float) -> Probe:
    mean, values = pictures.mean(axis=0), allowed.shape[1]
    by_words = by_words - by_words.mean(axis=1, keepdims=True)

    def unpacked(numbers: Array) -> Probe:
        weights = numbers[1 + values :].reshape(-1, values)
        return Probe(numbers[0], numbers[1 : 1 + values], weights, mean)

    def cost(numbers: Array) -> tuple[float, Array]:
        logits = unpacked(numbers)(pictures, by_words)
        error = softmax(logits, 1) - softmax(np.where(allowed, logits, -np.inf), 1)
        slopes = np.concatenate(
            [[(error * by_words).sum()], error.sum(0), (centred.T @ error).ravel()]
        )
        total = surprise(logits, allowed).sum() + penalties @ numbers**2 / 2
        return total, slopes + penalties * numbers

    centred = pictures - mean
    penalties = np.full(1 + values + len(mean) * values, penalty)
    penalties[: 1 + values] = _BIAS_PENALTY
    start = np.zeros(len(penalties))
    options = {"maxiter": 150}
    return unpacked(
        minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x
    )
