"""Validates an exported attribute as the pipeline runs it, and writes that down."""

import logging
from dataclasses import replace
from pathlib import Path

from roadsight.attributes import describe
from roadsight.attributes.classifier import Classifier
from roadsight.attributes.crop_net import VALUES
from roadsight.attributes.description import COARSER
from roadsight.detection.detector import ModelSettings
from roadsight.evaluation.attributes import AttributeScores, score_labels
from roadsight.files import decode_jpeg
from roadsight.inference import load_model
from roadsight.pipeline.models import load_crop_net
from roadsight.training.attribute.examples import Examples
from roadsight.training.attribute.plan import Plan

log = logging.getLogger(__name__)

_FEW = 100


def card_of(model: Path, plan: Plan, examples: Examples, steps: int) -> str:
    name, classifier = plan.name, Classifier(load_model(model))
    crop_net, values = load_crop_net(ModelSettings()), {name: classifier.values}
    answers, ours = [], []
    for example in examples.validation:
        picture = decode_jpeg(example.jpeg)
        glance = crop_net(picture)
        outputs = replace(glance, probabilities={name: classifier(picture)})
        answers.append(describe([outputs], None, False, values=values)[name])
        if name in VALUES:
            ours.append(describe([glance], None, False)[name])

    labels = [example.value for example in examples.validation]
    overall = {"All": score_labels(answers, labels)}
    if ours:
        overall["All, by the bundled net"] = score_labels(ours, labels)
    for title, scores in overall.items():
        log.info(
            "%s: %d held-out pictures, %s answered, %s of those right, "
            "%s of all; calibration error %s",
            *(title, scores.count, *_figures(scores)),
        )
    by_value = {
        value: score_labels(
            [
                each
                for each, label in zip(answers, labels, strict=True)
                if label == value
            ],
            [value] * labels.count(value),
        )
        for value in dict.fromkeys(labels)
    }
    warnings = _warnings(name, examples)
    for warning in warnings:
        log.warning("%s", warning)
    setting = _setting(name, Path(model.name))
    log.info("Add to site.yaml: %s", _setting(name, model.absolute()))
    return "\n".join(
        [
            f"# {name}",
            "",
            f"`{classifier.id}`: {steps} steps from the {plan.start_from} weights, on "
            f"{len(examples.training)} pictures. In site.yaml: `{setting}`",
            "",
            "One number, the temperature, was fitted on the held-out pictures below.",
            *warnings,
            "",
            "| Value | Held out | Answered | Right, of answers | Right, of all "
            "| Calibration error |",
            "|---|---|---|---|---|---|",
            *(
                f"| {title} | {scores.count} | {' | '.join(_figures(scores))} |"
                for title, scores in (*overall.items(), *by_value.items())
            ),
            "",
        ]
    )


def _figures(scores: AttributeScores) -> list[str]:
    shares = (scores.answer_rate, scores.accuracy_of_answers, scores.accuracy)
    error = scores.calibration_error
    return [
        *("-" if share is None else f"{share:.1%}" for share in shares),
        "-" if error is None else f"{error:.3f}",
    ]


def _warnings(name: str, examples: Examples) -> list[str]:
    warnings = []
    if lost := [
        value
        for value in VALUES.get(name, ())
        if not {value, COARSER.get(value)}.intersection(examples.values)
    ]:
        warnings.append(
            f"It has no {', '.join(lost)}, and will give such vehicles another value."
        )
    if len(examples.validation) < _FEW:
        warnings.append(f"With under {_FEW} held-out pictures, its scores are rough.")
    return warnings


def _setting(name: str, model: Path) -> str:
    return f"models: {{attributes: {{{name}: {model}}}}}"
