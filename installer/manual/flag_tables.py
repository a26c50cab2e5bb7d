"""Writes the manual's tables of flags from the program's --help."""

import argparse
import difflib
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from commands import Command, Flag, read_command

PAGE = Path(__file__).resolve().parents[2] / "docs/reference/flags.md"
REMEDY = "python3 installer/manual/flag_tables.py build/kernelscope"
INTRODUCTION = f"""\
<!-- Do not edit. To write this page again: {REMEDY} -->

# Flags

These tables are made from the program's `--help`. Defaults are in square brackets, and
`...` marks what may be given more than once. [The command line](command-line.md)
explains how the flags work together."""


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 120, subsequent_indent=indent, break_on_hyphens=False)


def with_code(text: str) -> str:
    return re.sub(r"--[a-z][a-z-]*", r"`\g<0>`", text)


def row(flag: Flag) -> str:
    # The help lists this sample only where it is installed; the page must not vary.
    meaning = with_code(flag.help.replace(", fashion", ""))
    usage = f"{flag.name} {flag.value}".strip()
    cells = (cell.replace("|", r"\|") for cell in (f"`{usage}`", meaning))
    return f"| {' | '.join(cells)} |"


def tables(flags: Iterable[Flag]) -> Iterator[str]:
    """One for each heading of the help. The flags without a topic come first."""
    topics: dict[str, list[Flag]] = defaultdict(list, {"": []})
    for flag in flags:
        general = flag.heading.lower() in ("options", "positionals")
        topics["" if general else flag.heading].append(flag)
    for topic, members in topics.items():
        if topic:
            yield "### " + re.sub(r"--.*", r"`\g<0>`", topic)
        if members:
            yield "\n".join(["| Flag | Meaning |", "|---|---|", *map(row, members)])


def names(flags: Iterable[Flag]) -> str:
    return ", ".join(f"`{flag.name}`" for flag in flags)


def link(command: Command) -> str:
    return f"[`{command.name}`](#{'-'.join(command.words)})"


def section(
    command: Command, common: list[Flag], described: dict[Flag, Command]
) -> Iterator[str]:
    """A flag that has a row further up the page is only named."""
    yield f"## `{command.name}`"
    yield paragraph(with_code(command.help))
    if not command.arguments and command.commands:
        return
    shared = [flag for flag in common if flag in command.flags]
    lacking = [flag for flag in common if flag not in shared]
    which = names(shared)
    if len(lacking) < len(common) / 4:
        which = f"all but {names(lacking)}" if lacking else "all"
    yield paragraph(f"[Common flags](#common-flags): {which}.")
    own = []
    known = defaultdict(list)
    for flag in command.arguments + command.flags:
        if flag in described:
            known[link(described[flag])].append(flag)
        elif flag not in common:
            described[flag] = command
            own.append(flag)
    if known:
        lines = (f"- As for {owner}: {names(flags)}." for owner, flags in known.items())
        yield "\n".join(paragraph(line, indent="  ") for line in lines)
    yield from tables(own)


def page(root: Command) -> str:
    # The window comes last, since it borrows most of its flags from the commands.
    commands = [*list(root.walk())[1:], root]
    workbenches = [c for c in root.commands if "--sample" in (f.name for f in c.flags)]
    common = [f for f in root.flags if all(f in c.flags for c in workbenches)]
    parts = [INTRODUCTION, "## Common flags", *tables(common)]
    described: dict[Flag, Command] = {}
    for command in commands:
        parts += section(command, common, described)
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built kernelscope")
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if the page is stale"
    )
    arguments = parser.parse_args()
    fresh = page(read_command(arguments.program, ("kernelscope",)))
    if not arguments.check:
        PAGE.write_text(fresh, encoding="utf-8")
        return
    kept = PAGE.read_text(encoding="utf-8") if PAGE.exists() else ""
    if kept != fresh:
        old, new = kept.splitlines(keepends=True), fresh.splitlines(keepends=True)
        sys.stderr.writelines(difflib.unified_diff(old, new, PAGE.name, "--help", n=0))
        raise SystemExit(f"{PAGE.name} differs from the help. Run: {REMEDY}")


if __name__ == "__main__":
    main()
