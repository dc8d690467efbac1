"""Fails if an include points up or sideways in the list of layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top. Folders in one entry may not use each other.
LAYERS = [
    "api",
    "compare studies",
    "jobs",
    "validation",
    "pipeline",
    "classifiers",
    "resamplers",
    "learners",
    "neighbors transforms",
    "split metrics stats simulate io",
    "measures",
    "data",
    "spec serialize simd",
    "core",
]
DEPTH = {folder: depth for depth, entry in enumerate(LAYERS) for folder in entry.split()}
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"]+)', re.MULTILINE)
VECTOR_HEADER = re.compile(r"intrin\.h$|^arm_(neon|sve)\.h$")


def fault(root: Path, file: Path, quoted: bool, header: str) -> str | None:
    top, layer = file.parts[0], file.parts[1]
    if top == "src" and layer not in DEPTH:
        return f"src/{layer} is not in the list of layers"
    if VECTOR_HEADER.search(header) and (top, layer) != ("src", "simd"):
        return "vector code belongs in src/simd"
    target = header.split("/")[0]
    if header == "manylabel.h" or not (quoted or target in DEPTH):
        return None
    if top != "src":
        own = ".." not in header and (root / top / header).is_file()
        return None if own else f"{top}/ may use the library only through manylabel.h"
    if ".." not in header and (target == layer or DEPTH.get(target, -1) > DEPTH[layer]):
        return None
    return f"{layer} may include only itself and the layers below it"


def faults(root: Path) -> Iterator[str]:
    for top in ("src", "cli", "include"):
        for path in sorted((root / top).rglob("*.[ch]")):
            file = path.relative_to(root)
            for opening, header in INCLUDE.findall(path.read_text(encoding="utf-8")):
                if problem := fault(root, file, opening == '"', header):
                    yield f"{file}: includes {header}; {problem}"


if __name__ == "__main__":
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    sys.exit("\n".join(faults(project)) or 0)
