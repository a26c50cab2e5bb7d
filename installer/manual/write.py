"""Writes the manual page and the shell completions: write.py PROGRAM FOLDER"""

import sys
from pathlib import Path

from commands import ask, read_command
from completions import bash, fish, zsh
from man_page import man_page


def main(program: str, folder: Path) -> None:
    root = read_command(program, ("kernelscope",))
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in {
        "kernelscope.1": man_page(root, ask(program, "--version").strip()),
        "kernelscope": bash(root),
        "_kernelscope": zsh(root),
        "kernelscope.fish": fish(root),
    }.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
