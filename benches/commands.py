#!/usr/bin/env python3
"""Times every command of the CLI on narrow and wide bands, and on short and long inputs."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BANDS, LENGTHS = (12, 79, 1024), (1_000, 50_000)
WORLD = "--channels {channels} --slots {slots}"
COMMANDS = {
    "`simulate` a trace": f"simulate {WORLD} -o trace.csv",
    "`simulate` a matrix": f"simulate {WORLD} --matrix -o matrix.csv",
    "`simulate` a `.npy`": f"simulate {WORLD} -o trace.npy",
    "`recognize` a trace": "recognize trace.csv",
    "`recognize` a matrix": "recognize matrix.csv",
    "`recognize` a `.npy`": "recognize trace.npy",
    "`recognize` a power table": "recognize table.csv",
    "`recognize` a sweep log": "recognize log.csv --channel-width 200k",
    "`recognize --schedule`": "recognize table.csv --schedule schedule.csv",
    "`recognize --format csv`": "recognize trace.npy --format csv",
    "`recognize --format jsonl`": "recognize trace.npy --format jsonl",
    "`recognize --plot` as PNG": "recognize table.csv --plot plot.png",
    "`recognize --plot` as SVG": "recognize table.csv --plot plot.svg",
    "`advise`": "advise trace.npy",
    "`advise --format jsonl`": "advise trace.npy --format jsonl",
    "`encode`": "encode trace.npy -o features.npy",
    "`evaluate` a trace": "evaluate trace.npy",
    "`evaluate --runs 1`": f"evaluate {WORLD} --runs 1",
    "`defend --runs 1`": f"defend {WORLD} --runs 1",
    "`train --batches 100`": "train trace.npy --batches 100 -o model",
    "the same, paper encoding": "train trace.npy --encoding paper --batches 100 -o model",
    "`export`": "export --model model -o model.onnx",
}


def measure(built: Path, arguments: str) -> tuple[float, float]:
    """Seconds on one thread, and the most memory held, in MB."""
    start, command = time.perf_counter(), [built / "jamscope", "--threads", "1"]
    # A child of this process would start with its memory, so GNU time goes between.
    timed = ["time", "--format=%M", "--output=memory", *command, *arguments.split()]
    quiet = subprocess.DEVNULL
    subprocess.run(list(map(str, timed)), stdout=quiet, stderr=quiet, check=True)
    return time.perf_counter() - start, int(Path("memory").read_text()) / 1000


def capture(built: Path, channels: int, slots: int, bins: int) -> None:
    flags = f"--channels {channels} --slots {slots} --bins {bins}".split()
    with open("log.csv", "w") as log:
        subprocess.run([built / "examples/capture", *flags], stdout=log, check=True)


def tabulate(channels: int, slots: int) -> None:
    """Writes the sweep log again as a power table, and a schedule to go with it."""
    with open("log.csv") as log, open("table.csv", "w") as table:
        table.write(",".join(map(str, range(1, channels + 1))))
        for line in log:
            _, _, low, _, _, _, powers = line.rstrip().split(", ", 6)
            table.write(("\n" if low == "863000000" else ",") + powers)
    rows = (f"{slot},{slot * 5 % channels + 1},1\n" for slot in range(slots))
    Path("schedule.csv").write_text("slot,channel,delivered\n" + "".join(rows))


def main() -> None:
    build = "cargo build --release --quiet --bin jamscope --example capture"
    subprocess.run(build.split(), cwd=ROOT, check=True)
    built = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in COMMANDS}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for channels in BANDS:
            for slots in LENGTHS:
                capture(built, channels, slots, bins=1)
                tabulate(channels, slots)
                for name, command in COMMANDS.items():
                    arguments = command.format(channels=channels, slots=slots)
                    results[name].append(min(measure(built, arguments) for _ in range(2)))
        capture(built, channels=1024, slots=7600, bins=16)
        size = Path("log.csv").stat().st_size / 1e6
        seconds, memory = measure(built, "recognize log.csv")

    print("| ms |", " | ".join(f"{channels} channels" for channels in BANDS), "| most MB |")
    print("|---" * (len(BANDS) + 2) + "|")
    for name, cells in results.items():
        times = [f"{1000 * seconds:,.0f}" for seconds, _ in cells]
        pairs = (f"{short} / {long}" for short, long in zip(times[::2], times[1::2], strict=True))
        print("|", name, "|", " | ".join(pairs), f"| {max(mb for _, mb in cells):.0f} |")
    print(f"\nA sweep log of {size:,.0f} MB: {size / seconds:.0f} MB/s, in {memory:.0f} MB")


if __name__ == "__main__":
    main()
