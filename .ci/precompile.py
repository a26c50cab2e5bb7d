"""Writes a compilation database for clang-tidy, with headers precompiled by Clang.

    precompile.py BUILD_FOLDER OUT_FOLDER [FILE...]

Clang cannot read the build's precompiled headers, and they would hide a missing
include. So a file is given only large library headers that it includes anyway.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG = "clang++-22"
LARGE = (
    "memory",
    "stop_token",
    "fmt/format.h",
    "QString",
    "QWidget",
    "QTest",
    "qcustomplot.h",
)
# Precompiling for fewer files costs more than it saves.
FEWEST_FILES = 3

Words = tuple[str, ...]


def flags_of(command: str) -> Words:
    """Leaves out the compiler, the two files and the build's precompiled header."""
    command = re.sub(r" -Winvalid-pch -include \S*cmake_pch\.hxx", "", command)
    words = shlex.split(command)
    return tuple(words[1 : words.index("-o")])


def large_headers(source: str, flags: Words) -> Words:
    rule = subprocess.check_output([CLANG, *flags, "-M", source], text=True)
    paths = rule.split()
    return tuple(
        name for name in LARGE if any(path.endswith("/" + name) for path in paths)
    )


def precompile(header: Path, flags: Words, names: Words) -> Words:
    """Returns the flags to add in order to use the result."""
    header.write_text("".join(f"#include <{name}>\n" for name in names))
    result = str(header.with_suffix(".pch"))
    options = ("-x", "c++-header", "-fpch-instantiate-templates")
    subprocess.check_call([CLANG, *flags, *options, header, "-o", result])
    return ("-include-pch", result)


def main(build: Path, out: Path, files: list[str]) -> None:
    wanted = {Path(file).resolve() for file in files if file.endswith(".cpp")}
    flags = {
        entry["file"]: flags_of(entry["command"])
        for entry in json.loads((build / "compile_commands.json").read_text())
        if Path(entry["file"]).resolve() in wanted
    }
    if unbuilt := wanted - {Path(file).resolve() for file in flags}:
        sys.exit(f"{min(unbuilt)} is not part of the build in {build}.")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        groups: dict[tuple[Words, Words], list[str]] = defaultdict(list)
        included = pool.map(large_headers, flags, flags.values())
        for source, names in zip(flags, included, strict=True):
            # Each test has a folder of its own for moc's output.
            shared = tuple(word for word in flags[source] if "_autogen/" not in word)
            groups[shared, names].append(source)
        jobs = [
            (sources, pool.submit(precompile, out / f"{index}.h", shared, names))
            for index, ((shared, names), sources) in enumerate(groups.items())
            if names and len(sources) >= FEWEST_FILES
        ]
        for sources, job in jobs:
            for source in sources:
                flags[source] += job.result()

    database = [
        {"directory": str(out), "file": file, "arguments": [CLANG, *words, "-c", file]}
        for file, words in flags.items()
    ]
    (out / "compile_commands.json").write_text(json.dumps(database))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
