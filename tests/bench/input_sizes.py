"""Runs the program on each kind of input at a usual size and at ten times that.

    python3 tests/bench/input_sizes.py build/kernelscope [WORD]

Prints the CPU time and the peak memory of each run. WORD picks the rows that have it.
"""

import os
import random
import struct
import subprocess
import sys
import tempfile
import wave
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Maker = Callable[[int], list[str]]  # writes an input, and returns the arguments

TOUR = "--device cpu --method anneal --chains 2 --steps 1 --bound 0".split()
POINTS = "-oo X_POSSIBLE_NAMES=lon -oo Y_POSSIBLE_NAMES=lat"
PROJECTED = "-s_srs EPSG:4326 -t_srs EPSG:3857"
LVQ = "--device cpu --epochs 1".split()


def write(name: str, *parts: Iterable[str]) -> str:
    with open(name, "w", encoding="utf-8") as file:
        for part in parts:
            file.writelines(part)
    return name


def places(count: int) -> Iterator[tuple[int, str, str]]:
    for number in range(1, count + 1):
        yield number, f"{random.uniform(-80, 80):.5f}", f"{random.uniform(0, 80):.5f}"


def distances(count: int) -> list[str]:
    side = range(round(count**0.5))
    cells = ([0 if a == b else random.randint(1, 9999) for b in side] for a in side)
    rows = (",".join(map(str, row)) + "\n" for row in cells)
    return ["tour", write("matrix.csv", rows), *TOUR]


def words(count: int) -> list[str]:
    rows = (f"{x},w{random.randrange(20)},c{n % 3}\n" for n, x, _ in places(count))
    return ["lvq", write("words.csv", ["size,soil,class\n"], rows), *LVQ]


def tsplib(count: int) -> list[str]:
    lines = (f"{n} {x}e3 {y}e3\n" for n, x, y in places(count))
    head = "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
    return ["tour", write("a.tsp", head, lines), *TOUR]


def matrix(cells: int) -> list[str]:
    side = round(cells**0.5)
    head = f"TYPE: ATSP\nDIMENSION: {side}\nEDGE_WEIGHT_SECTION\n"
    weights = (f"{random.randrange(9999)}\n" for _ in range(side * side))
    return ["tour", write("a.atsp", head, weights), *TOUR]


def city_table(count: int) -> list[str]:
    lines = (f"Town {n},{x},{y}\n" for n, x, y in places(count))
    return ["tour", write("a.csv", "name,lat,lon\n", lines), *TOUR]


def geojson(count: int) -> list[str]:
    features = (
        f'{"," if n > 1 else "["}{{"type":"Feature","properties":{{"name":"Town {n}"}},'
        f'"geometry":{{"type":"Point","coordinates":[{x},{y}]}}}}'
        for n, x, y in places(count)
    )
    return ["tour", write("a.geojson", features, "]"), *TOUR]


def gpx(count: int) -> list[str]:
    points = (
        f'<wpt lat="{x}" lon="{y}"><name>Town {n}</name></wpt>\n'
        for n, x, y in places(count)
    )
    return ["tour", write("a.gpx", "<gpx>", points, "</gpx>"), *TOUR]


def audio(seconds: int) -> list[str]:
    with wave.open("a.wav", "wb") as file:
        file.setparams((2, 2, 48000, 0, "NONE", ""))
        for _ in range(seconds):
            file.writeframes(random.randbytes(4 * 48000))
    return ["filter", "a.wav", "--device", "cpu"]


def converted(name: str, options: str = "") -> Maker:
    def make(count: int) -> list[str]:
        city_table(count)
        Path(name).unlink(missing_ok=True)
        command = f"ogr2ogr {name} a.csv -oo AUTODETECT_TYPE=YES {options}"
        subprocess.run(command.split(), check=True)
        return ["tour", name, *TOUR]

    return make


def m4a(seconds: int) -> list[str]:
    audio(10)
    subprocess.run("ffmpeg -v error -y -i a.wav part.m4a".split(), check=True)
    loop = f"ffmpeg -v error -y -stream_loop -1 -i part.m4a -t {seconds} -c copy a.m4a"
    subprocess.run(loop.split(), check=True)
    return ["filter", "a.m4a", "--device", "cpu"]


def taps(count: int) -> list[str]:
    lines = (f"{random.gauss(0, 1e-3)}\n" for _ in range(count))
    return [*audio(10), "--bank", write("taps.txt", lines)]


def idx(count: int) -> list[str]:
    with open("a-images-idx3-ubyte", "wb") as file:
        file.write(struct.pack(">4I", 0x803, count, 28, 28))
        file.writelines(random.randbytes(784) for _ in range(count))
    labels = bytes(row % 10 for row in range(count))
    Path("a-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, count) + labels)
    return ["lvq", "a-images-idx3-ubyte", *LVQ, "--prototypes", "10"]


def arff(rows: int) -> list[str]:
    titles = (f"@attribute f{column} real\n" for column in range(20))
    lines = (
        "".join(f"{random.random():.4f}," for _ in range(20)) + f"c{row % 2}\n"
        for row in range(rows)
    )
    label = "@attribute class {c0,c1}\n@data\n"
    return ["lvq", write("a.arff", "@relation a\n", titles, label, lines), *LVQ]


def libsvm(rows: int) -> list[str]:
    def pairs() -> str:
        indices = sorted(random.sample(range(1, 101), 20))
        return " ".join(f"{index}:{random.random():.4f}" for index in indices)

    lines = (f"{row % 2} {pairs()}\n" for row in range(rows))
    return ["lvq", write("a.libsvm", lines), *LVQ]


def npz(count: int) -> list[str]:
    with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, shape, blocks in (
            ("x", (count, 28, 28), (random.randbytes(784) for _ in range(count))),
            ("y", (count,), (bytes([row % 10]) for row in range(count))),
        ):
            header = repr({"descr": "|u1", "fortran_order": False, "shape": shape})
            with file.open(f"{name}.npy", "w") as entry:
                entry.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)))
                entry.write(header.encode())
                entry.writelines(blocks)
    return ["lvq", "a.npz", *LVQ, "--prototypes", "10"]


def samples(rows: int, features: int, classes: int) -> list[str]:
    titles = (f"f{column}," for column in range(features))
    lines = (
        "".join(f"{random.random():.4f}," for _ in range(features))
        + f"c{row % classes}\n"
        for row in range(rows)
    )
    path = write("a.csv", titles, "label\n", lines)
    return ["lvq", path, *LVQ, "--prototypes", str(classes)]


def stored(run: list[str], flag: str, path: str) -> list[str]:
    measure([*run, flag, path])
    return [path, "--screenshot", "a.png"]


def workspace(cities: int) -> list[str]:
    run = ["tour", "--sample", "uniform", "--cities", str(cities), *TOUR]
    return stored(run, "--workspace", "a.kswork")


def recording(epochs: int) -> list[str]:
    run = f"lvq --sample fruit --device cpu --epochs {epochs}".split()
    return stored(run, "--record", "a.ksrec")


ROWS: list[tuple[str, int, Maker]] = [
    ("TSPLIB, cities", 20_000, tsplib),
    ("Matrix, weights", 250_000, matrix),
    ("CSV, cities", 20_000, city_table),
    ("CSV matrix, weights", 250_000, distances),
    ("Table with words, rows", 20_000, words),
    ("GeoJSON, cities", 20_000, geojson),
    ("GPX, cities", 20_000, gpx),
    ("xlsx, cities", 20_000, converted("a.xlsx")),
    ("KML, cities", 20_000, converted("a.kml", f"{POINTS} -f KML")),
    ("Shapefile, cities", 20_000, converted("a.shp", f"{POINTS} -a_srs EPSG:4326")),
    ("GeoPackage, projected", 20_000, converted("a.gpkg", f"{POINTS} {PROJECTED}")),
    ("WAV, seconds of stereo", 180, audio),
    ("M4A, seconds of stereo", 180, m4a),
    ("Taps, on 10 s", 50_000, taps),
    ("IDX, images", 60_000, idx),
    ("NumPy .npz, images", 60_000, npz),
    ("ARFF, rows of 20 features", 20_000, arff),
    ("LIBSVM, rows with 20 of 100 features", 20_000, libsvm),
    ("Table, rows of 20 features", 20_000, lambda rows: samples(rows, 20, 5)),
    ("Table, features in 100 rows", 5_000, lambda width: samples(100, width, 5)),
    ("Table, classes in 20,000 rows", 100, lambda count: samples(20_000, 20, count)),
    ("Workspace, cities", 20_000, workspace),
    ("Recording, epochs", 1_000, recording),
]


def measure(arguments: list[str]) -> str:
    command = [sys.argv[1], *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss >> 10} MB"


def main() -> None:
    sys.argv[1] = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, size, make in ROWS:
            if "".join(sys.argv[2:]) not in name:
                continue
            random.seed(1)
            costs = [measure(make(times * size)) for times in (1, 10)]
            print(f"| {name} | {size:,} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
