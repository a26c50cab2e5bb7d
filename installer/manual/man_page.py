"""The manual page."""

from collections import defaultdict
from collections.abc import Iterator

from commands import Command, Flag

DESCRIPTION = """\
Kernelscope finds short tours of cities, splits recordings into frequency bands and
learns to classify images and tables. Its window shows each result live, beside the time
that each CUDA kernel takes. Without an NVIDIA card, CPU engines do the same jobs.
.PP
Commands need no display, and use a built-in sample if there is no file. Results go to
standard output; progress, warnings and errors go to standard error. Defaults are given
below in square brackets."""

ENDING = """\
.SH EXIT STATUS
0 when done, 1 for bad input or a failed run, and 2 for wrong usage.
.SH ENVIRONMENT
.TP
.B OMP_NUM_THREADS
Limits the threads of the CPU engines.
.SH SEE ALSO
The manual, which is installed in
.IR share/doc/kernelscope ."""


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-")
    return r"\&" + "".join(c if c.isascii() else rf"\[u{ord(c):04X}]" for c in text)


def synopsis(command: Command) -> str:
    arguments = "".join(
        rf" [\fI{argument.name}\fR]{argument.value}" for argument in command.arguments
    )
    return rf"\fB{command.name}\fR [\fIFLAG\fR]...{arguments}"


def section(command: Command, described: dict[Flag, str]) -> Iterator[str]:
    """A flag that an earlier command has too is only named."""
    yield f".SS {command.name}\n{escaped(command.help)}"
    known = defaultdict(list)
    for flag in command.arguments + command.flags:
        if flag in described:
            known[described[flag]].append(rf"\%\fB{escaped(flag.name)}\fR")
            continue
        described[flag] = command.name
        yield ".TP"
        yield rf"\fB{escaped(flag.name)}\fR \fI{escaped(flag.value)}\fR"
        yield escaped(flag.help)
    for owner, names in known.items():
        yield f".PP\nAs for {owner}:\n" + ",\n".join(names) + "."


def man_page(root: Command, version: str) -> Iterator[str]:
    usable = [
        command for command in root.walk() if command.arguments or not command.commands
    ]
    yield f'.TH KERNELSCOPE 1 "" "{version}" "User Commands"\n.ad l'
    yield ".SH NAME\nkernelscope \\- watch GPU algorithms work"
    yield ".SH SYNOPSIS\n" + "\n.br\n".join(map(synopsis, usable))
    yield ".SH DESCRIPTION\n" + DESCRIPTION
    yield ".SH COMMANDS"
    described: dict[Flag, str] = {}
    for command in root.walk():
        yield from section(command, described)
    yield ENDING
