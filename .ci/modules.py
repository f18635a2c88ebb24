"""Fails if two modules of a crate import each other, directly or by way of others.

An import counts against the file that defines the item, so re-exports hide nothing. Folders must
not import each other either.
"""

import re
from graphlib import CycleError, TopologicalSorter
from os.path import commonprefix
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
ITEM = re.compile(r"^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type|const fn|const|fn) (\w+)", re.M)
IMPORT = re.compile(r"\buse (?:crate|super|self)::([^;]+);|(?<!use )\b(?:crate|super)::([\w:]+)")

Module = tuple[str, ...]


def code_of(file: Path) -> str:
    """A file without its comments, which may link anywhere, and without its unit tests."""
    return re.sub(r"//.*", "", file.read_text()).split("#[cfg(test)]\nmod tests")[0]


def imports(source: Path) -> set[tuple[Module, Module]]:
    """Each pair of a module and another that it imports."""
    files = [file for file in source.rglob("*.rs") if file.name not in ("tests.rs", "lib.rs")]
    code = {file.relative_to(source).with_suffix("").parts: code_of(file) for file in files}
    homes: dict[str, list[Module]] = {}
    for module, text in code.items():
        for name in [module[-1], *ITEM.findall(text)]:
            homes.setdefault(name, []).append(module)

    pairs = set()
    for module, text in code.items():
        for path in map("".join, IMPORT.findall(text)):
            words = re.findall(r"\w+", path)
            for word in words:
                candidates = homes.get(word, [])
                # Where several files define one name, the path or else the folder tells which.
                named = [home for home in candidates if set(home) & set(words)]
                near = [home for home in candidates if home[:-1] == module[:-1]]
                likeliest = [home for home in named if home in near] or named or near or candidates
                pairs |= {(module, home) for home in likeliest if home != module}
    return pairs


def circle_in(source: Path) -> str | None:
    graph: TopologicalSorter[str] = TopologicalSorter()
    for user, used in imports(source):
        # Each side is taken as the file or the folder at which the two paths part.
        depth = len(commonprefix([user, used])) + 1
        graph.add("::".join(user[:depth]), "::".join(used[:depth]))
    try:
        graph.prepare()
    except CycleError as error:
        return " <- ".join(error.args[1])
    return None


def check_itself() -> None:
    """Plants a circle, through each way of naming an item."""
    for way in ["use crate::A;", "pub(crate) use super::a::A;", "fn f() { super::a::A; }"]:
        with TemporaryDirectory() as folder:
            Path(folder, "a.rs").write_text("use crate::b::B;\nstruct A;")
            Path(folder, "b.rs").write_text(f"{way}\nstruct B;")
            assert circle_in(Path(folder)), way


if __name__ == "__main__":
    check_itself()
    for source in sorted(ROOT.glob("crates/*/src")):
        if circle := circle_in(source):
            raise SystemExit(f"{source.parent.name}: modules import each other: {circle}")
    print("No two modules import each other.")
