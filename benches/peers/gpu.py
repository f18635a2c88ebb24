"""Times jamscope's CUDA forms, its CPU kernel and PyTorch's cuDNN GRU, at 64 hidden units.

Both sides do the same work. cuDNN's cell resets after the product, which costs the same but is
another function, so `contender` checks the GPU's results against the CPU kernel instead.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from harness import CLASSES, INPUTS, Contender, least_time, row

HIDDEN = 64
DEVICES = ["cpu", "cuda", "cuda-fused"]
# The recipes' longest gradient.
CLIP = 1.0


@dataclass(frozen=True)
class Job:
    """One of `contender`'s kinds of work, and its sizes."""

    name: str
    work: str
    batch: int
    steps: int = 20
    inputs: int = INPUTS
    classes: int = CLASSES
    carries_state: bool = False

    def draw_inputs(self) -> torch.Tensor:
        return (torch.rand(self.steps, self.batch, self.inputs) < 0.2).float()

    def layers(self) -> tuple[torch.nn.GRU, torch.nn.Linear]:
        gru = torch.nn.GRU(self.inputs, HIDDEN, device="cuda")
        return gru, torch.nn.Linear(HIDDEN, self.classes, device="cuda")


JOBS = [
    *(Job(f"{size:,} windows", "batch", size) for size in (1, 16, 256, 4096, 65536)),
    *(Job(f"training step, batch {size}", "train", size) for size in (16, 256)),
    Job("built-in recipe's step", "train-builtin", 64, 64, 76, 6, carries_state=True),
]


@dataclass(frozen=True)
class Workload:
    """PyTorch's side of a job: the work on the GPU, and the copies before and after it."""

    compute: Callable[[], object]
    upload: Callable[[], object] = lambda: None
    wait: Callable[[], object] = torch.cuda.synchronize

    def time(self, compute: Callable[[], object]) -> float:
        return least_time(lambda: (self.upload(), compute(), self.wait()))

    def best_time(self) -> float:
        """The faster of plain calls and a replayed CUDA graph, which spares Python's overhead."""
        # A graph must be warmed up on a stream other than the default one.
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            plain = min(self.time(self.compute) for _ in range(2))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.compute()
        return min(plain, self.time(graph.replay))


def inference(job: Job, dtype: torch.dtype) -> Workload:
    """Every slot's logits, from inputs that are already on the GPU."""
    gru, head = (layer.to(dtype) for layer in job.layers())
    x = job.draw_inputs().to("cuda", dtype)
    return Workload(torch.inference_mode()(lambda: head(gru(x)[0])))


def training(job: Job) -> Workload:
    """An upload, the loss at every slot, its gradient, clipping, AdamW, and the loss read back."""
    gru, head = job.layers()
    weights = [*gru.parameters(), *head.parameters()]
    optimizer = torch.optim.AdamW(weights, fused=True, capturable=True)
    host_x = job.draw_inputs().pin_memory()
    host_labels = torch.randint(job.classes, (job.steps * job.batch,)).pin_memory()
    x, labels = host_x.cuda(), host_labels.cuda()
    state = torch.zeros(1, job.batch, HIDDEN, device="cuda")
    last_loss = torch.zeros((), device="cuda")

    def upload() -> None:
        x.copy_(host_x, non_blocking=True)
        labels.copy_(host_labels, non_blocking=True)

    def compute() -> None:
        optimizer.zero_grad()
        states, last = gru(x, state)
        loss = torch.nn.functional.cross_entropy(head(states).flatten(0, 1), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, CLIP)
        optimizer.step()
        last_loss.copy_(loss.detach())
        if job.carries_state:
            state.copy_(last.detach())

    return Workload(compute, upload, last_loss.item)


def cudnn_time(job: Job, tf32: bool) -> float:
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = tf32
    return (inference(job, torch.float32) if job.work == "batch" else training(job)).best_time()


def compare_kernels(ours: Contender) -> None:
    row("ms", *DEVICES, "cuDNN", "cuDNN, TF32", "the faster / cuda-fused", "cuDNN, half")
    row(*["---"] * 8)
    for job in JOBS:
        times = {
            name: ours.time(job.work, HIDDEN, job.batch, 1, "--device", name) for name in DEVICES
        }
        cudnn = [cudnn_time(job, tf32) for tf32 in (False, True)]
        figures = [f"{value / 1e6:.3f}" for value in (*times.values(), *cudnn)]
        figures.append(f"{min(cudnn) / times['cuda-fused']:.1f}x")
        if job.work == "batch":
            figures.append(f"{inference(job, torch.float16).best_time() / 1e6:.3f}")
        row(job.name, *figures)


def compare_commands(program: Path, folder: Path) -> None:
    """Whole runs of `jamscope train`, with the start of the GPU and the simulation in them."""
    devices = ["cpu", "cuda-fused"]
    row("seconds, and what it prints", *devices)
    row(*["---"] * 3)
    for flags in ([], ["--encoding", "paper"], ["--builtin", "--batches", "2000"]):
        cells = []
        for device in devices:
            command = [str(program), "train", *flags, "--device", device, "-o", f"{folder}/model"]
            start = time.perf_counter()
            printed = subprocess.check_output(command, text=True).strip()
            cells.append(f"{time.perf_counter() - start:.1f}, {printed}")
        row(" ".join(["jamscope train", *flags]), *cells)


def main() -> None:
    versions = f"PyTorch {torch.__version__} and cuDNN {torch.backends.cudnn.version()}"
    print(torch.cuda.get_device_name(), "with", versions, "\n")
    contender = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        compare_kernels(Contender(str(contender), Path(folder)))
        print()
        compare_commands(contender.with_name("jamscope"), Path(folder))


if __name__ == "__main__":
    main()
