"""Runs clang-tidy on the files that have not passed yet as they are. .ci/tidy calls it.

    tidy.py BUILD_FOLDER STATES CUDA_TOOLKIT FILE...

Where all the sources of one of the build's units are named, the unit is checked in
their place.

A pass is kept as an empty file. Its name is a digest of the tool, the settings, the
flags and every file that the unit reads, and is the same in any checkout.

Clang cannot read the build's precompiled headers, and they would hide a missing
include. So a unit is given only large headers that it includes anyway.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

CLANG = shutil.which("clang++-22") or "clang++-22"
TIDY = "clang-tidy-22"
SCAN = "clang-scan-deps-22"
ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PASSES = CACHE / "kernelscope" / "tidy"
KEPT_SECONDS = 30 * 24 * 3600
CORES = len(os.sched_getaffinity(0))
LARGE = (
    "memory",
    "stop_token",
    "fmt/format.h",
    "QString",
    "QWidget",
    "QTest",
    "qcustomplot.h",
    "app/shell/main_window.h",
)
# Precompiling for fewer units costs more than it saves.
FEWEST_UNITS = 3

Words = tuple[str, ...]


@dataclass
class Unit:
    file: Path
    sources: list[Path]
    flags: Words
    reads: list[str] = field(default_factory=list)
    precompiled: Words = ()


def flags_of(command: str) -> Words:
    """Leaves out the compiler, the two files, and what only GCC can use."""
    command = command.replace(" -Wno-subobject-linkage", "")
    command = re.sub(r" -Winvalid-pch -include \S*cmake_pch\.hxx", "", command)
    words = shlex.split(command)
    return tuple(words[1 : words.index("-o")])


def sources_in(file: Path) -> list[Path]:
    if file.parent.name != "Unity":
        return [file.resolve()]
    included = re.findall(r'#include "(.*)"', file.read_text())
    return [Path(source).resolve() for source in included]


def write_unit(out: Path, sources: list[Path]) -> Path:
    """The analyzer looks into included sources only under a name like this."""
    unit = out / "-".join(("UnifiedSource", *sources[0].relative_to(ROOT).parts))
    lines = (
        f'#include "{path}"  // NOLINT(*-suspicious-include)\n' for path in sources
    )
    unit.write_text("".join(lines))
    return unit


def cpp_units(build: Path, out: Path, files: set[Path]) -> list[Unit]:
    unbuilt = set(files)
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = sources_in(Path(entry["file"]))
        wanted = [source for source in sources if source in unbuilt]
        unbuilt -= set(wanted)
        flags = flags_of(entry["command"])
        if len(wanted) > 1 and wanted == sources:
            units.append(Unit(write_unit(out, wanted), wanted, flags))
        else:
            units += [Unit(source, [source], flags) for source in wanted]
    if unbuilt:
        sys.exit(f"{min(unbuilt)} is not part of the build in {build}.")
    return units


def cuda_units(toolkit: str, out: Path, files: set[Path]) -> list[Unit]:
    # Clang's own CUDA headers lack this store.
    missing = out / "missing.h"
    missing.write_text("__attribute__((device)) void __stcs(float* to, float value);\n")
    flags = (
        *("-x", "cuda", "-std=c++20", "--cuda-host-only", "-nocudalib"),
        *(f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version", "-DKS_WITH_CUDA"),
        *("-include", str(missing), f"-I{ROOT}", "-isystem", f"{toolkit}/include/cccl"),
    )
    return [Unit(file, [file], flags) for file in sorted(files)]


def write_database(out: Path, units: list[Unit]) -> Path:
    """Each unit's object is named by its index."""
    entries = [
        {
            "directory": str(out),
            "file": str(unit.file),
            "arguments": [CLANG, *unit.flags, *unit.precompiled]
            + ["-c", str(unit.file), "-o", f"{index}.o"],
        }
        for index, unit in enumerate(units)
    ]
    database = out / "compile_commands.json"
    database.write_text(json.dumps(entries))
    return database


def find_reads(out: Path, units: list[Unit]) -> None:
    database = write_database(out, units)
    command = [SCAN, "-j", str(CORES), "-compilation-database", str(database)]
    scan = subprocess.run(command, capture_output=True, text=True, check=False)
    for rule in scan.stdout.replace("\\\n", " ").splitlines():
        target, *paths = re.split(r"(?<!\\) +", rule.strip())
        reads = [re.sub(r"\\([ #])", r"\1", path) for path in paths]
        units[int(target.removesuffix(".o:"))].reads = reads
    for unit in units:
        if not unit.reads:
            sys.exit(f"{scan.stderr}{unit.sources[0]} could not be preprocessed.")


@cache
def digest_of(path: str, modified: int) -> str:
    """`modified` makes a file that has been edited meanwhile count as another."""
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def record_of(unit: Unit, settings: str, out: Path) -> Path:
    """The file that exists if the unit has passed as it is now."""

    def portable(text: str) -> str:
        return text.replace(str(out), "OUT").replace(str(ROOT), "ROOT")

    # A written unit holds absolute paths, and says no more than its list of sources.
    reads = {*unit.reads, str(CONFIG), __file__} - {str(unit.file)}
    contents = sorted(
        f"{portable(path)} {digest_of(path, os.stat(path).st_mtime_ns)}"
        for path in reads | set(map(str, unit.sources))
    )
    text = "\n".join((settings, *unit.flags, *map(str, unit.sources), *contents))
    return PASSES / hashlib.sha256(portable(text).encode()).hexdigest()


def precompile(header: Path, flags: Words, names: Words) -> Words:
    """Returns the flags to add in order to use the result."""
    header.write_text("".join(f"#include <{name}>\n" for name in names))
    result = str(header.with_suffix(".pch"))
    options = ("-x", "c++-header", "-fpch-instantiate-templates")
    subprocess.check_call([CLANG, *flags, *options, header, "-o", result])
    return ("-include-pch", result)


def share_headers(out: Path, units: list[Unit], pool: ThreadPoolExecutor) -> None:
    groups: dict[tuple[Words, Words], list[Unit]] = defaultdict(list)
    for unit in units:
        names = tuple(
            name for name in LARGE if any(p.endswith("/" + name) for p in unit.reads)
        )
        if names and unit.file.suffix == ".cpp":
            # Each target has a folder of its own for moc's output.
            flags = tuple(word for word in unit.flags if "_autogen/" not in word)
            groups[flags, names].append(unit)
    jobs = [
        (group, pool.submit(precompile, out / f"{index}.h", flags, names))
        for index, ((flags, names), group) in enumerate(groups.items())
        if len(group) >= FEWEST_UNITS
    ]
    for group, job in jobs:
        for unit in group:
            unit.precompiled = job.result()


def passes(unit: Unit, states: str, out: Path) -> bool:
    analyzer = ("-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={states}")
    result = subprocess.run(
        [TIDY, "--quiet", f"--config-file={CONFIG}", f"-p={out}", str(unit.file)]
        + [f"--extra-arg={word}" for word in analyzer],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    report = re.sub(r"(?m)^\d+ warnings? generated.*\n", "", result.stdout)
    if result.returncode != 0:
        report += f"^ clang-tidy failed on {unit.file.name}\n"
    print(report, end="", flush=True)
    return result.returncode == 0


def forget_unused_passes() -> None:
    for record in PASSES.iterdir():
        if record.stat().st_mtime < time.time() - KEPT_SECONDS:
            record.unlink(missing_ok=True)


def main(build: Path, states: str, toolkit: str, files: set[Path], out: Path) -> int:
    kernels = {file for file in files if file.suffix == ".cu"}
    sources = {file for file in files if file.suffix == ".cpp"}
    units = cpp_units(build, out, sources) + cuda_units(toolkit, out, kernels)
    find_reads(out, units)

    tool = Path(shutil.which(TIDY) or TIDY).resolve()
    version = subprocess.check_output([tool, "--version"], text=True)
    settings = f"{version} {digest_of(str(tool), 0)} {states}"
    records = {unit.file: record_of(unit, settings, out) for unit in units}
    PASSES.mkdir(parents=True, exist_ok=True)
    due = []
    for unit in units:
        if records[unit.file].exists():
            records[unit.file].touch()
        else:
            due.append(unit)
    forget_unused_passes()
    due.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources))

    def check(unit: Unit) -> bool:
        passed = passes(unit, states, out)
        # After an edit in mid-run, it is not known which text was checked.
        if passed and record_of(unit, settings, out) == records[unit.file]:
            records[unit.file].touch()
        return passed

    with ThreadPoolExecutor(CORES) as pool:
        share_headers(out, due, pool)
        write_database(out, due)
        failures = list(pool.map(check, due)).count(False)
    print(
        f"clang-tidy: {len(files)} files in {len(units)} units, of which "
        f"{len(units) - len(due)} had passed before and {failures} failed."
    )
    return 1 if failures else 0


if __name__ == "__main__":
    folder, max_states, cuda, *named = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        paths = {Path(name).resolve() for name in named}
        sys.exit(main(Path(folder), max_states, cuda, paths, Path(scratch)))
