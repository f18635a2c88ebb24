"""Times jamscope's CUDA forms, its CPU kernel and PyTorch's cuDNN GRU, at hidden 64.

cuDNN's cell is the other form, which resets after the product: the same cost, another function.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from harness import CLASSES, INPUTS, Contender, least_time, pytorch_step, row

HIDDEN, WINDOW = 64, 20
DEVICES = ["cpu", "cuda", "cuda-fused"]


def cudnn_forward(x: torch.Tensor) -> Callable[[], object]:
    gru, head = torch.nn.GRU(INPUTS, HIDDEN).cuda(), torch.nn.Linear(HIDDEN, CLASSES).cuda()
    return torch.inference_mode()(lambda: head(gru(x)[1]))


def on_gpu(work: Callable[[], object]) -> float:
    def finished() -> None:
        work()
        torch.cuda.synchronize()

    finished()
    return least_time(finished)


def main() -> None:
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__, "\n")
    row("ms", *DEVICES, "cuDNN (the other form)", "cuDNN / cuda-fused")
    row(*["---"] * 6)
    with tempfile.TemporaryDirectory() as folder:
        ours = Contender(sys.argv[1], Path(folder))
        for work, sizes in {
            "batch": [1, 4, 16, 64, 256, 4096, 65536],
            "train": [4, 16, 64, 256],
        }.items():
            ahead = []
            for size in sizes:
                times = [ours.time(work, HIDDEN, size, 1, "--device", name) for name in DEVICES]
                x = (torch.rand(WINDOW, size, INPUTS, device="cuda") < 0.2).float()
                times.append(
                    on_gpu(pytorch_step(x, HIDDEN) if work == "train" else cudnn_forward(x))
                )
                row(
                    f"{work} of {size}",
                    *(f"{t / 1e6:.3f}" for t in times),
                    f"{times[3] / times[2]:.2f}x",
                )
                ahead += [size] if min(times[1:3]) < times[0] else []
            row(
                f"{work}: the GPU beats one CPU core from a size of",
                min(ahead, default="none of these"),
            )


if __name__ == "__main__":
    main()
