"""Writes a compilation database for clang-tidy, with headers precompiled by Clang.

    precompile.py BUILD_FOLDER OUT_FOLDER [FILE...]

Clang cannot read the build's precompiled headers, and they would hide a missing
include. So a file is given only large headers that it includes anyway.

Where all the sources of one of the build's units are named, the database has the
unit in their place. The files to check are printed, the largest first.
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
    "app/shell/main_window.h",
)
# Precompiling for fewer files costs more than it saves.
FEWEST_FILES = 3

Words = tuple[str, ...]


def flags_of(command: str) -> Words:
    """Leaves out the compiler, the two files, and what only GCC can use."""
    command = command.replace(" -Wno-subobject-linkage", "")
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


def sources_in(file: Path) -> list[Path]:
    if file.parent.name != "Unity":
        return [file.resolve()]
    included = re.findall(r'#include "(.*)"', file.read_text())
    return [Path(source).resolve() for source in included]


def write_unit(out: Path, sources: list[Path]) -> str:
    """The analyzer looks into included sources only under a name like this."""
    unit = out / f"UnifiedSource-{sources[0].parent.name}-{sources[0].name}"
    lines = (
        f'#include "{path}"  // NOLINT(*-suspicious-include)\n' for path in sources
    )
    unit.write_text("".join(lines))
    return str(unit)


def main(build: Path, out: Path, files: list[str]) -> None:
    unbuilt = {Path(file).resolve() for file in files if file.endswith(".cpp")}
    flags: dict[str, Words] = {}
    sizes: dict[str, int] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = sources_in(Path(entry["file"]))
        wanted = [source for source in sources if source in unbuilt]
        unbuilt -= set(wanted)
        whole = len(wanted) > 1 and wanted == sources
        for file in [write_unit(out, wanted)] if whole else map(str, wanted):
            flags[file] = flags_of(entry["command"])
            sizes[file] = len(wanted) if whole else 1
    if unbuilt:
        sys.exit(f"{min(unbuilt)} is not part of the build in {build}.")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        groups: dict[tuple[Words, Words], list[str]] = defaultdict(list)
        included = pool.map(large_headers, flags, flags.values())
        for source, names in zip(flags, included, strict=True):
            # Each test has a folder of its own for moc's output.
            shared = tuple(word for word in flags[source] if "_autogen/" not in word)
            groups[shared, names].append(source)
        jobs = [
            (group, pool.submit(precompile, out / f"{index}.h", shared, names))
            for index, ((shared, names), group) in enumerate(groups.items())
            if names and len(group) >= FEWEST_FILES
        ]
        for group, job in jobs:
            for source in group:
                flags[source] += job.result()

    database = [
        {"directory": str(out), "file": file, "arguments": [CLANG, *words, "-c", file]}
        for file, words in flags.items()
    ]
    (out / "compile_commands.json").write_text(json.dumps(database))
    for file in sorted(flags, key=lambda name: -sizes[name]):
        print(file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
