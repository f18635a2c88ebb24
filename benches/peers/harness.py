"""What the comparisons share: the clock, jamscope's side, and PyTorch's training step."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

Floats = NDArray[np.float32]
INPUTS, CLASSES = 24, 5


def least_time(work: Callable[[], object]) -> float:
    """The fastest call in a quarter of a second, in nanoseconds, as jamscope is timed."""
    start, least = time.perf_counter(), float("inf")
    while time.perf_counter() - start < 0.25:
        call = time.perf_counter_ns()
        work()
        least = min(least, time.perf_counter_ns() - call)
    return least


class Contender:
    """jamscope, as a program that leaves its model, inputs and outputs in a folder."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder = program, folder

    def time(self, work: str, hidden: int, size: int, slots: int, *flags: str) -> float:
        command = [self.program, work, str(hidden), str(size), str(slots), str(self.folder)]
        return float(subprocess.check_output([*command, *flags]))

    def inputs(self) -> Floats:
        words = np.fromfile(self.folder / "x.u64", "<u8")
        return (words[:, None] >> np.arange(INPUTS, dtype=np.uint64) & 1).astype(np.float32)

    def outputs(self) -> Floats:
        return np.fromfile(self.folder / "p.f32", "<f4").reshape(-1, CLASSES)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def pytorch_step(x: torch.Tensor, hidden: int) -> Callable[[], None]:
    """One update on the windows `x`: forward, cross-entropy, backward and fused AdamW."""
    gru = torch.nn.GRU(INPUTS, hidden, device=x.device)
    head = torch.nn.Linear(hidden, CLASSES, device=x.device)
    optimizer = torch.optim.AdamW([*gru.parameters(), *head.parameters()], fused=True)
    labels = torch.randint(CLASSES, (x.shape[0] * x.shape[1],), device=x.device)

    def step() -> None:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(head(gru(x)[0]).flatten(0, 1), labels).backward()
        optimizer.step()

    return step
