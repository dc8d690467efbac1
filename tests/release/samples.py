"""Small data sets of each kind. Each has rows to train on, rows to add, and rows to predict."""

import random
import subprocess
from pathlib import Path

KINDS = ("dense", "mixed", "sparse")
PARTS = {"train": slice(0, 90), "more": slice(90, 110), "test": slice(110, 140)}
LABELS = 5
# A column of the mixed data, which is a nominal feature unless it is named by --groups.
GROUP_COLUMN = "site"


def simulated(command: Path, folder: Path) -> list[list[str]]:
    """Rows of 6 features and then the labels."""
    path = folder / "simulated.csv"
    design = ["--rows", "140", "--features", "6", "--noise-features", "2", "--signal", "8"]
    design += ["--densities", "0.55,0.4,0.25,0.12,0.08"]
    subprocess.run([command, "simulate", *design, "-o", path], check=True, capture_output=True)
    return [line.split(",") for line in path.read_text().splitlines()[1:]]


def mixed_row(row: list[str], draw: random.Random) -> str:
    x = [float(cell) for cell in row[:6]]
    colour = "red" if x[2] < -0.3 else "green" if x[2] < 0.8 else "blue"
    cells = [f"{x[0]:.2f}", f"{100 * x[1]:.0f}", colour, "yes" if x[3] > 0.3 else "no", row[4]]
    cells = ["?" if draw.random() < 0.08 else cell for cell in cells]
    return ",".join([*cells, "7", f"s{int(25 * draw.random())}", *row[6:]])


def sparse_row(row: list[str], draw: random.Random) -> str:
    """Counts of 40 words, of which each label favours its own six."""
    labels = row[6:]
    cells = []
    for word in range(40):
        favoured = word < 6 * LABELS and labels[word // 6] == "1"
        if draw.random() < (0.3 if favoured else 0.04):
            cells.append(f"{word} {1 + int(3 * draw.random() ** 2)}")
    cells += [f"{40 + label} 1" for label in range(LABELS) if labels[label] == "1"]
    return "{" + ",".join(cells) + "}"


def write(folder: Path, kind: str, features: list[str], lines: list[str]) -> None:
    columns = features + [f"y{label + 1} {{0,1}}" for label in range(LABELS)]
    header = [f"@relation '{kind}: -C -{LABELS}'", *(f"@attribute {c}" for c in columns), "@data"]
    lines = [*lines[:80], *lines[:5], *lines[85:]]  # copies of rows have paths of their own
    for part, rows in PARTS.items():
        (folder / f"{kind}-{part}.arff").write_text("\n".join([*header, *lines[rows], ""]))


def write_all(command: Path, folder: Path) -> None:
    rows = simulated(command, folder)
    draw = random.Random(1)
    sites = ",".join(f"s{site}" for site in range(25))
    mixed = ["a numeric", "b numeric", "colour {red,green,blue}", "flag {no,yes}", "c numeric"]
    mixed += ["constant numeric", f"{GROUP_COLUMN} {{{sites}}}"]
    write(folder, "dense", [f"x{i} numeric" for i in range(6)], [",".join(row) for row in rows])
    write(folder, "mixed", mixed, [mixed_row(row, draw) for row in rows])
    words = [f"w{word} numeric" for word in range(40)]
    write(folder, "sparse", words, [sparse_row(row, draw) for row in rows])
