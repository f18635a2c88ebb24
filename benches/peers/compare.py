"""Times jamscope and its peers in turn, on the same weights and inputs, and prints the ratios."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import onnx
import torch
from harness import INPUTS, Contender, Floats, least_time, pytorch_step, row
from numpy.typing import NDArray
from peers import PEERS, VERSIONS, Job

ROUNDS = 3
# How closely the peers must agree with each of jamscope's precisions.
TOLERANCES = {"float": 1e-5, "fixed": 1e-4}


def layouts(work: str, size: int, x: Floats) -> Iterator[tuple[Floats, NDArray[np.intp]]]:
    """Ways for a peer to do the work: its input, and the slots that its outputs stand for."""
    slots = np.arange(len(x))
    if work == "stream":
        for steps in (500, len(x)):
            yield x[:steps, None], slots[:steps, None]
    elif work == "links":
        by_step = slots.reshape(size, -1).T
        for batch in sorted({min(size, most) for most in (32, 96, 256, size)}):
            for steps in (len(by_step) // 4, len(by_step)):
                yield x[by_step[:steps, :batch]], by_step[:steps, :batch]
    else:
        for batch in (32, 96, 256, 1024):
            windows = slots[:size, None] + slots[:batch]
            yield x[windows], windows[-1:]


def inference(ours: Contender, work: str, hidden: int, size: int) -> dict[str, float]:
    """Nanoseconds per verdict. Each peer gets its best layout, and then all are timed in turn."""
    slots = {"stream": 4000, "links": size * max(32, 4000 // size), "window": 1200}[work]
    times, outputs, best = {}, {}, {}
    for mode in TOLERANCES:
        times[mode], outputs[mode] = (
            ours.time(work, hidden, size, slots, "--precision", mode),
            ours.outputs(),
        )
    graph, inputs = onnx.load(ours.folder / "model.onnx"), ours.inputs()
    for name, prepare in PEERS.items():
        tried = []
        for view, rows in layouts(work, size, inputs):
            x = np.ascontiguousarray(view)
            run = partial(prepare(Job(graph, len(x), x.shape[1], hidden, work == "window")), x)
            for mode, tolerance in TOLERANCES.items():
                error = np.abs(run() - outputs[mode][rows]).max()
                if name != "PyTorch" and not error < tolerance:
                    raise SystemExit(f"{name} differs from {mode} by {error} on {work}/{hidden}")
            tried.append((least_time(run) / rows.size, run, rows.size))
        best[name] = min(tried, key=lambda entry: entry[0])
        times[name] = best[name][0]

    for _ in range(ROUNDS):
        for mode in TOLERANCES:
            times[mode] = min(
                times[mode], ours.time(work, hidden, size, slots, "--precision", mode)
            )
        for name, (_, run, verdicts) in best.items():
            times[name] = min(times[name], least_time(run) / verdicts)
    return times


def command_line(ours: Contender, hidden: int, window: int) -> list[float]:
    """Nanoseconds per verdict for `jamscope recognize`, from a .npy file to its summary."""
    slots, program = 200_000, Path(ours.program).with_name("jamscope")
    ours.time("window", hidden, window, 1)
    run = partial(subprocess.run, cwd=ours.folder, stdout=subprocess.DEVNULL, check=True)
    run([program, "simulate", "--slots", str(slots), "-o", "t.npy"])
    recognize = [program, "recognize", "t.npy", "--model", "model.safetensors", "--precision"]
    runs = [partial(run, [*recognize, mode]) for mode in TOLERANCES]
    return [min(least_time(run) for _ in range(ROUNDS)) / slots for run in runs]


def training(ours: Contender, hidden: int, batch: int) -> tuple[float, float]:
    """Milliseconds per step, for jamscope and for PyTorch."""
    ours.time("train", hidden, batch, 20 * batch)
    step = pytorch_step(torch.from_numpy(ours.inputs().reshape(20, batch, INPUTS)), hidden)
    rounds = [(ours.time("train", hidden, batch, 1), least_time(step)) for _ in range(ROUNDS)]
    return min(a for a, _ in rounds) / 1e6, min(b for _, b in rounds) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contender")
    parser.add_argument("--hidden", type=int, nargs="+", default=[32, 64, 128])
    parser.add_argument("--links", type=int, default=1024)
    parser.add_argument("--window", type=int, default=20)
    parser.add_argument("--batch", type=int, nargs="*", default=[32, 256])
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        ours = Contender(str(Path(args.contender).resolve()), Path(folder))
        peak = ours.time("peak", 1, 1, 1)
        print(
            *(f"{name} {version}," for name, version in zip(PEERS, VERSIONS, strict=True)), end=""
        )
        print(f" one thread with a peak of {peak:.0f} GFLOP/s\n")
        row(
            "ns per verdict", "hidden", *TOLERANCES, *PEERS, "float ratio", "fixed ratio", "of peak"
        )
        row(*["---"] * 10)
        ratios, fastest = [], {}
        for work, size in {"stream": 1, "links": args.links, "window": args.window}.items():
            for hidden in args.hidden:
                times = inference(ours, work, hidden, size)
                fastest[work, hidden] = min(times[name] for name in PEERS)
                ratios.append([fastest[work, hidden] / times[mode] for mode in TOLERANCES])
                # Only the recurrent products count, and a window's first state needs none.
                flops = 6 * hidden**2 * (size - 1 if work == "window" else 1)
                figures = [f"{value:,.0f}" for value in times.values()]
                figures += [f"{ratio:.2f}x" for ratio in ratios[-1]]
                row(work, hidden, *figures, f"{flops / times['float'] / peak:.0%}")
        means = (f"**{geometric_mean(column):.2f}x**" for column in zip(*ratios, strict=True))
        row("geometric mean", *[""] * 6, *means, "")
        for hidden in args.hidden:
            whole = command_line(ours, hidden, args.window)
            figures = [f"{value:,.0f}" for value in whole] + [""] * len(PEERS)
            figures += [f"{fastest['window', hidden] / value:.2f}x" for value in whole]
            row("`recognize`, file to summary", hidden, *figures, "")

        print()
        row("ms per training step", "hidden", "jamscope", "PyTorch", "ratio")
        row(*["---"] * 5)
        for batch in args.batch:
            for hidden in args.hidden:
                mine, theirs = training(ours, hidden, batch)
                row(
                    f"batch {batch}",
                    hidden,
                    f"{mine:.2f}",
                    f"{theirs:.2f}",
                    f"{theirs / mine:.2f}x",
                )


if __name__ == "__main__":
    main()
