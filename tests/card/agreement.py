"""Holds the warp model against a card, on the same PTX. See docs/testing.md."""

import argparse
import csv
import hashlib
import json
import shutil
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import patterns
import random_kernels

ROOT = Path(__file__).resolve().parents[2]
STARTERS = ROOT / "gpu/warps/starters"
FIXTURES = ROOT / "tests/data/card"

FAMILIES = ["values"] * 6 + ["rejoin", "rejoin", "inside", "atomic"]
COUNTED = ("starter", "pattern")
BATCH = 150  # of launches in one run of the profiler

METRICS = {
    f"{space}_{action}_{count}": f"{metric}_{suffix}.sum"
    for action, suffix in [("load", "ld"), ("store", "st")]
    for space, count, metric in [
        ("global", "requests", "l1tex__t_requests_pipe_lsu_mem_global_op"),
        ("global", "sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op"),
        ("shared", "requests", "smsp__inst_executed_op_shared"),
        ("shared", "wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op"),
    ]
}


def compile_all(sources: list[Path]) -> None:
    if sources:
        subprocess.run([STARTERS / "compile", *sources], check=True)


def model(options: argparse.Namespace) -> str:
    sources = sorted(options.folder.glob("*.cu"))
    return subprocess.run(
        [options.model, *sources], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def write(options: argparse.Namespace) -> None:
    """Writes the starters, patterns and random kernels, with PTX and launches."""
    folder = options.folder
    (folder / "kinds").mkdir(parents=True)
    for file in [*STARTERS.glob("*.cu"), *STARTERS.glob("*.ptx")]:
        shutil.copy(file, folder / f"starter-{file.name}")

    for kind in patterns.KINDS:
        (folder / f"kinds/{kind.name()}.cu").write_text(kind.source())
    compile_all(list(folder.glob("kinds/*.cu")))
    for number in range(options.patterns):
        random = Random(f"pattern {options.seed} {number}")
        kind = patterns.draw_kind(random)
        offsets = patterns.draw_offsets(random, kind.width)
        ptx = (folder / f"kinds/{kind.name()}.ptx").read_text()
        heading = " ".join(map(str, ["//", *kind, *offsets]))
        (folder / f"pattern-{number:04}.cu").write_text(kind.source() + heading + "\n")
        (folder / f"pattern-{number:04}.ptx").write_text(
            patterns.with_offsets(ptx, offsets)
        )

    sources = []
    for number in range(options.kernels):
        family = FAMILIES[number % len(FAMILIES)]
        sources.append(folder / f"{family}-{number:04}.cu")
        sources[-1].write_text(
            random_kernels.draw_kernel(
                Random(f"kernel {options.seed} {number}"), family
            )
        )
    compile_all(sources)
    (folder / "launches.jsonl").write_text(model(options))


def run_on_card(folder: Path, names: list[str], *tool: str) -> dict[str, list[int]]:
    subprocess.run(
        [*tool, sys.executable, Path(__file__).with_name("driver.py"), folder, *names],
        check=True,
    )
    return dict(json.loads((folder / "outputs.json").read_text()))


def measure(options: argparse.Namespace) -> None:
    """Runs them on the card, some under Nsight Compute too, and writes card.json."""
    folder = options.folder
    names = sorted(file.stem for file in folder.glob("*.ptx"))
    card: dict[str, dict[str, Any]] = {
        name: {"output": words} for name, words in run_on_card(folder, names).items()
    }

    log = folder / "counts.csv"
    profiler = [
        "ncu",
        "--clock-control=none",
        "--cache-control=none",
        "--csv",
        "--print-units=base",
    ]
    profiler += [f"--metrics={','.join(METRICS.values())}", f"--log-file={log}"]
    keys = {metric: key for key, metric in METRICS.items()}
    counted = [name for name in reversed(names) if name.startswith(COUNTED)]
    for first in range(0, len(counted), BATCH):
        batch = list(run_on_card(folder, counted[first : first + BATCH], *profiler))
        for row in csv.DictReader(
            line for line in log.read_text().splitlines() if line.startswith('"')
        ):
            counts = card[batch[int(row["ID"])]].setdefault("counts", {})
            counts[keys[row["Metric Name"]]] = int(row["Metric Value"].replace(",", ""))
        (folder / "card.json").write_text(json.dumps(card))
        print(f"Counted {first + len(batch)} of {len(counted)}.", flush=True)


def differences(ours: dict[str, Any], card: dict[str, Any]) -> list[str]:
    counts = card["counts"].items() if ours["name"].startswith(COUNTED) else []
    found = [
        f"{key} {ours['counts'][key]}, card {value}"
        for key, value in counts
        if ours["counts"][key] != value
    ]
    if ours["output"] != card["output"]:
        pairs = enumerate(zip(ours["output"], card["output"], strict=False))
        first = next((index for index, (mine, theirs) in pairs if mine != theirs), 0)
        found.append(f"output differs from element {first}")
    if not ours["name"].startswith(
        "pattern"
    ):  # a pattern's lanes may store to one address
        found += ours["faults"]
    return found


def compare(options: argparse.Namespace) -> None:
    """Runs the model, and lists each case that differs from card.json."""
    card = json.loads((options.folder / "card.json").read_text())
    cases: Counter[str] = Counter()
    agreeing: Counter[str] = Counter()
    for ours in map(json.loads, model(options).splitlines()):
        family = ours["name"].split("-")[0]
        found = differences(ours, card[ours["name"]])
        cases[family] += 1
        agreeing[family] += not found
        if found:
            print(f"{ours['name']}: {'; '.join(found)}")
    for family, count in cases.items():
        print(f"{family}: {agreeing[family]} of {count} agree")


def keep(options: argparse.Namespace) -> None:
    """Replaces the suite's fixtures by the card's first results."""
    card = json.loads((options.folder / "card.json").read_text())
    lines = []
    for source in sorted(options.folder.glob("pattern-*.cu"))[:400]:
        _, space, action, width, *offsets = source.read_text().splitlines()[-1].split()
        cost = card[source.stem]["counts"][
            f"{space}_{action}_{'sectors' if space == 'global' else 'wavefronts'}"
        ]
        if (space, action) == ("shared", "store"):
            cost -= patterns.BYTES // 128  # the stores that fill the array
        lines.append(" ".join([space, action, width, str(cost), *offsets]) + "\n")
    (FIXTURES / "patterns.txt").write_text("".join(lines))

    kernels = {}
    for source in (
        sorted(options.folder.glob("values-*.cu"))[:12]
        + sorted(options.folder.glob("rejoin-*.cu"))[:4]
    ):
        words = card[source.stem]["output"]
        digest = hashlib.sha256(struct.pack(f"<{len(words)}I", *words)).hexdigest()
        kernels[source.stem] = {
            "sha256": digest,
            "source": source.read_text().splitlines(),
        }
    (FIXTURES / "kernels.json").write_text(json.dumps(kernels, indent=1) + "\n")


def main() -> None:
    steps = {step.__name__: step for step in [write, measure, compare, keep]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "step",
        choices=steps,
        help=" ".join(f"{name}: {step.__doc__}" for name, step in steps.items()),
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=ROOT / "build/tests/warp_case")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--patterns", type=int, default=600)
    parser.add_argument("--kernels", type=int, default=300)
    options = parser.parse_args()
    steps[options.step](options)


if __name__ == "__main__":
    main()
