"""Runs the snippets of the README and the manual, each page in a scratch folder of its own.

- `console` and `sh`: each command is run, and what `console` shows under it must be printed.
- `toml`: saved under the name in its first line, if that is a comment.
- `python`: run, with this interpreter.

`rust` snippets are doctests of the examples package. The argument is the folder with the built
programs.
"""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
NUMBER = r"(-?\d+(?:\.\d+)?(?:e-\d+)?)"
# These build, install or time things, and take from minutes to an hour.
SLOW = re.compile(r".*cargo (?!run.*--example)|\.ci/|benches/|fuzz/|tar |.*--(builtin|train)\b")
EVERY_COMMAND = re.compile("")
# There is no radio here, so the simulated capture stands in for one.
PRELUDE = "set -euo pipefail; rtl_power() { capture; }\n"


def alike(shown: str, printed: str) -> bool:
    """Words must be equal, and numbers close: their last digits differ between processors."""
    parts = zip_longest(*(re.split(NUMBER, " ".join(line.split())) for line in (shown, printed)))
    # A closed loop carries such a difference forward, and so draws another sample.
    slack = 0.6 if "±" in shown else 0.021
    return all(
        a == b or (i % 2 == 1 and a and b and abs(float(a) - float(b)) <= slack)
        for i, (a, b) in enumerate(parts)
    )


def run(command: str, shown: list[str]) -> None:
    if not command or SLOW.match(command):
        print("skipped:", command)
        return
    command = re.sub(r"cargo run (?:--release )?--example (\S+)( --(?= ))?", r"\1", command)
    command = re.sub(r"--runs 100?\b", "--runs 1", command)
    print("$", command, flush=True)
    printed = subprocess.check_output(["bash", "-c", PRELUDE + command], text=True)
    lines = iter(printed.splitlines())
    for line in shown:
        if line != "..." and not any(alike(line, other) for other in lines):
            raise SystemExit(f"the manual shows\n{line}\nbut the command printed\n{printed}")


class Snippet(NamedTuple):
    kind: str
    body: str


def snippets(page: str) -> list[Snippet]:
    return [Snippet(*found) for found in re.findall(r"^```(\w+)\n(.*?)^```$", page, re.M | re.S)]


def check(snippet: Snippet, compared: re.Pattern[str] = EVERY_COMMAND) -> None:
    """Runs a snippet. The output is checked for the commands in which `compared` is found."""
    kind, body = snippet
    if kind == "sh":
        for command in body.splitlines():
            run(command, [])
    elif kind == "console":
        for exchange in re.split(r"^\$ ", body, flags=re.M)[1:]:
            command, *shown = exchange.splitlines()
            run(command, shown if compared.search(command) else [])
    elif kind == "toml" and body.startswith("# "):
        Path(body.splitlines()[0][2:]).write_text(body)
    elif kind == "python":
        subprocess.run([sys.executable, "-c", body], check=True)


def use_programs(built: Path) -> None:
    """Lets the snippets find the programs in this folder."""
    os.environ["PATH"] = os.pathsep.join([str(built), str(built / "examples"), os.environ["PATH"]])
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def main() -> None:
    use_programs(Path(sys.argv[1]).resolve())
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for snippet in snippets(page.read_text()):
                check(snippet)


if __name__ == "__main__":
    main()
