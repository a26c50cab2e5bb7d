"""Writes small made-up data under the names that the benchmarks read.

    python3 tests/bench/stand_ins.py FOLDER

They show that a benchmark runs. Figures that are measured on them mean nothing.
"""

import gzip
import random
import struct
import sys
from pathlib import Path


def write_lattice(folder: Path) -> None:
    """A lattice with an even side has a tour in which every leg is one step."""
    places = [(100 * x, 100 * y) for x in range(26) for y in range(17)]
    rows = "".join(f"{n} {x} {y}\n" for n, (x, y) in enumerate(places, 1))
    head = f"DIMENSION: {len(places)}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    folder.mkdir(parents=True)
    (folder / "pcb442.tsp").write_text(head + rows)
    (folder / "optima.csv").write_text(f"pcb442,442,EUC_2D,{100 * len(places)}\n")


def write_images(folder: Path, part: str, count: int) -> None:
    """Each class is a bright row, under noise."""
    labels = bytes(row % 10 for row in range(count))
    pixels = bytes(
        random.randrange(100) + (150 if pixel // 12 == label else 0)
        for label in labels
        for pixel in range(12 * 12)
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (
        ("images-idx3", struct.pack(">4I", 0x803, count, 12, 12) + pixels),
        ("labels-idx1", struct.pack(">2I", 0x801, count) + labels),
    ):
        (folder / f"{part}-{name}-ubyte.gz").write_bytes(gzip.compress(content))


def main() -> None:
    folder = Path(sys.argv[1])
    random.seed(1)
    write_lattice(folder / "tsplib")
    write_images(folder / "mnist", "train", 1000)
    write_images(folder / "mnist", "t10k", 200)


if __name__ == "__main__":
    main()
