"""Learns the program's commands and flags from its --help."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field

HELP_COLUMN = 30
WORD = re.compile(r"[a-z][a-z0-9-]*")


@dataclass(frozen=True)
class Flag:
    name: str  # with its dashes; an argument has none
    value: str  # what stands for its value, or nothing for a switch
    help: str
    heading: str = field(compare=False)  # the one that it stands under in the help

    def takes_path(self) -> bool:
        return not {"FILE", "PATH", "DIR", "FOLDER"}.isdisjoint(
            re.split(r"\W", self.value)
        )

    def choices(self) -> list[str]:
        """Those in its value, as a|b, or listed in its help, as "a, b or c"."""
        if "|" in self.value and not self.takes_path():
            return self.value.split("|")
        words = []
        for sentence in re.split(r"[.:](?: |$)", self.help):
            # What follows ", or" describes some other kind of value.
            items = re.split(", | or ", sentence.partition(", or ")[0])
            listed = list(filter(WORD.fullmatch, items))
            if self.value and len(listed) > 1:
                words += listed
        return list(dict.fromkeys(words))

    def summary(self) -> str:
        return re.split(r"\.(?: |$)", self.help)[0]


@dataclass
class Command:
    words: tuple[str, ...]  # such as ("kernelscope", "race", "tour")
    help: str
    arguments: list[Flag] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    commands: list["Command"] = field(default_factory=list)
    # The known values of its argument.
    choices: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " ".join(self.words)

    def walk(self) -> Iterator["Command"]:
        yield self
        for command in self.commands:
            yield from command.walk()


def ask(program: str, *arguments: str) -> str:
    return subprocess.check_output([program, *arguments], encoding="utf-8")


def entries(text: str) -> Iterator[tuple[str, str, str]]:
    """Each entry's heading, left column and help."""
    margin = " " * HELP_COLUMN
    for heading, body in re.findall(r"^(\S.*):\n((?: .*\n)+)", text, re.MULTILINE):
        for first, more in re.findall(rf"(.+)\n((?:{margin}.*\n)*)", body):
            # A long left column has the line to itself.
            alone = more and not first[:HELP_COLUMN].endswith("  ")
            split = len(first) if alone else HELP_COLUMN
            yield heading, first[:split], " ".join((first + more)[split:].split())


def read_command(program: str, words: tuple[str, ...]) -> Command:
    text = ask(program, *words[1:], "--help")
    purpose = re.split(r"\n(?:\n|Usage: )", text.strip())[0]
    command = Command(words, " ".join(purpose.split()))
    for heading, left, help_text in entries(text):
        name, *rest = re.sub(r"^\s*-\w,|(Excludes|Needs):.*", "", left).split()
        flag = Flag(name, " ".join(rest), help_text, heading)
        if heading.lower() == "subcommands":
            command.commands.append(read_command(program, (*words, name)))
        elif heading.lower() == "positionals":
            command.arguments.append(flag)
        else:
            command.flags.append(flag)
    if not any(flag.name == "--help" for flag in command.flags):
        raise SystemExit(f"The layout of `{command.name} --help` was not understood.")
    if words[-1] == "lesson":
        lessons = ask(program, "lesson", "--list").splitlines()
        command.choices = [line.split()[0] for line in lessons]
    return command
