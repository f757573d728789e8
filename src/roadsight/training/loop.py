"""The resumable training loop that every net shares."""

import ctypes
import logging
import math
import platform
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel
from torch.utils.data import DataLoader, Dataset

from roadsight.settings import Settings

log = logging.getLogger(__name__)

Batch = Mapping[str, Tensor]
CHECKPOINT_EVERY_S = 60


class Schedule(Settings):
    steps: int = Field(12_000, ge=1)
    learning_rate: float = Field(3e-3, gt=0)
    backbone_learning_rate: float = Field(8e-4, ge=0)
    weight_decay: float = Field(0.02, ge=0)
    warm_up_steps: int = Field(100, ge=1)
    average_decay: float = Field(
        0.997, ge=0, lt=1, description="Higher averages the weights over more steps."
    )
    workers: int = Field(
        0, ge=0, description="Processes that make batches; raise it to feed a GPU."
    )

    def rate_factor(self, step: int) -> float:
        cosine = (1 + math.cos(math.pi * step / self.steps)) / 2
        return min(1, (step + 1) / self.warm_up_steps) * (0.01 + 0.99 * cosine)


def fit(
    net: nn.Module,
    make_batch: Callable[[int], Batch],
    losses: Callable[[nn.Module, Batch], Mapping[str, Tensor]],
    schedule: Schedule,
    folder: Path,
) -> None:
    """Trains `net` and leaves it on the CPU, holding its averaged weights.

    `make_batch` is a function of the step alone, so a run that resumes from the
    checkpoint in `folder` sees what an unbroken one would. Parameters whose names
    start with `backbone` learn at the backbone's rate.
    """
    _keep_freed_memory()
    device = best_device()
    net.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    for layer in net.modules():
        if isinstance(layer, nn.BatchNorm2d) and not layer.weight.requires_grad:
            layer.eval()
    optimiser = _optimiser(net, schedule)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    averaged = AveragedModel(net, multi_avg_fn=_averaging(schedule), use_buffers=True)
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "net": net,
        "optimiser": optimiser,
        "averaged": averaged,
    }
    checkpoint, first_step = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        first_step = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        log.info("Resuming at step %d of %d", first_step, schedule.steps)

    recent: dict[str, list[Tensor]] = defaultdict(list)
    saved_at = time.monotonic()
    batches = made_ahead(
        make_batch, range(first_step, schedule.steps), schedule.workers
    )
    for step, batch in enumerate(batches, first_step):
        for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
            group["lr"] = peak * schedule.rate_factor(step)
        with quick_precision(device):
            terms = losses(
                net,
                {
                    key: value.to(device, non_blocking=True)
                    for key, value in batch.items()
                },
            )
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(net.parameters(), 10, foreach=True)
        optimiser.step()
        averaged.update_parameters(net)
        for name, term in terms.items():
            recent[name].append(term.detach())
        if (
            time.monotonic() - saved_at > CHECKPOINT_EVERY_S
            or step + 1 == schedule.steps
        ):
            state = {name: part.state_dict() for name, part in parts.items()}
            folder.mkdir(parents=True, exist_ok=True)
            torch.save(state | {"step": step + 1}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            means = (f"{key} {sum(row) / len(row):.3f}" for key, row in recent.items())
            log.info("Step %d of %d: %s", step + 1, schedule.steps, ", ".join(means))
            recent.clear()
            saved_at = time.monotonic()
    net.load_state_dict(averaged.module.state_dict())
    net.cpu().eval()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def quick_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it: emulated, it is many times slower."""
    native = (
        torch.cuda.is_bf16_supported(including_emulation=False)
        if device.type == "cuda"
        else torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


class _Steps(Dataset[Batch]):
    def __init__(self, make_batch: Callable[[int], Batch]) -> None:
        self._make_batch = make_batch

    def __getitem__(self, step: int) -> Batch:
        return self._make_batch(step)


def made_ahead(
    make_batch: Callable[[int], Batch], steps: range, workers: int
) -> Iterator[Batch]:
    yield from DataLoader(
        _Steps(make_batch),
        batch_size=None,
        sampler=steps,
        num_workers=workers,
        pin_memory=torch.cuda.is_available(),
    )


def _optimiser(net: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups = defaultdict(list)
    for name, parameter in net.named_parameters():
        if parameter.requires_grad:
            in_backbone = name.startswith("backbone")
            rate = (
                schedule.backbone_learning_rate
                if in_backbone
                else schedule.learning_rate
            )
            decay = schedule.weight_decay if parameter.ndim > 1 else 0
            groups[rate, decay].append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "lr": rate, "weight_decay": decay}
            for (rate, decay), parameters in groups.items()
        ],
        fused=True,
    )


def _averaging(schedule: Schedule) -> Callable[..., None]:
    @torch.no_grad()
    def update(averages: list[Tensor], values: list[Tensor], count: Tensor) -> None:
        # A short memory at first, so that the random start is soon forgotten.
        decay = min(schedule.average_decay, (1 + int(count)) / (10 + int(count)))
        if averages[0].is_floating_point():
            torch._foreach_lerp_(averages, values, 1 - decay)

    return update


def _keep_freed_memory() -> None:
    """glibc hands large blocks back, and each step would fault them in anew."""
    if platform.libc_ver()[0] == "glibc":
        for trim_or_mmap_threshold in (-1, -3):
            ctypes.CDLL(None).mallopt(trim_or_mmap_threshold, 1 << 30)
