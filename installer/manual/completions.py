"""Completion for bash, zsh and fish."""

import re
from collections.abc import Iterator
from shlex import quote

from commands import Command, Flag


def next_words(command: Command) -> list[str]:
    return [inner.words[-1] for inner in command.commands] + command.choices


def inner_names(root: Command) -> list[str]:
    return [quote(command.name) for command in root.walk() if command is not root]


def bash(root: Command) -> Iterator[str]:
    yield f"""\
_kernelscope() {{
  local current=$2 previous=$3 command=kernelscope word flags words files=
  # Bash splits --flag=value at the sign.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in {"|".join(inner_names(root))}) command+=" $word" ;; esac
  done
  case $command in"""

    def offer(words: list[str], files: bool) -> str:
        return f"words={quote(' '.join(words))}{' files=1' * files} ;;"

    for command in root.walk():
        yield f"    {quote(command.name)})"
        yield f"      flags={quote(' '.join(flag.name for flag in command.flags))}"
        yield "      case $previous in"
        for flag in command.flags:
            if flag.value:
                yield f"        {flag.name}) {offer(flag.choices(), flag.takes_path())}"
        yield f"        *) {offer(next_words(command), bool(command.arguments))}"
        yield "      esac ;;"
    yield """\
  esac
  [[ $current == -* ]] && words=$flags files=
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if [[ $files ]]; then
    # Readline knows how names are quoted. It lists files if no word fits.
    compopt -o default 2>/dev/null
  fi
  return 0
}
complete -F _kernelscope kernelscope"""


def zsh_action(words: list[str], files: bool) -> str:
    listed = f"({' '.join(words)})"
    if words and files:
        return f'_alternative "words:word:{listed}" files:file:_files'
    return listed if words else "_files" if files else " "


def zsh_flag(flag: Flag) -> str:
    summary = re.sub(r"[][\\]", r"\\\g<0>", flag.summary())
    if not flag.value:
        return f"{flag.name}[{summary}]"
    repeats = "*" * flag.value.endswith("...")
    action = zsh_action(flag.choices(), flag.takes_path()).replace(":", r"\:")
    value = flag.value.replace(":", r"\:")
    return f"{repeats}{flag.name}=[{summary}]:{value}:{action}"


def zsh(root: Command) -> Iterator[str]:
    yield f"""\
#compdef kernelscope
local command=kernelscope word
for word in "${{(@)words[2,CURRENT-1]}}"; do
  case "$command $word" in {"|".join(inner_names(root))})
    command+=" $word"
    words[$words[(ie)$word]]=()
    ((CURRENT--)) ;;
  esac
done
case $command in"""
    for command in root.walk():
        specs = [zsh_flag(flag) for flag in command.flags]
        if command.arguments or command.commands:
            specs.append(
                "*: :" + zsh_action(next_words(command), bool(command.arguments))
            )
        yield f"  {quote(command.name)}) _arguments \\"
        yield " \\\n".join(f"    {quote(spec)}" for spec in specs) + " ;;"
    yield "esac"


def fish(root: Command) -> Iterator[str]:
    yield f"""\
function __kernelscope_is
    set -l found kernelscope
    for word in (commandline -opc)
        contains -- "$found $word" {" ".join(inner_names(root))}
        and set found "$found $word"
    end
    test $found = "$argv"
end"""
    for command in root.walk():
        start = f"complete -c kernelscope -n '__kernelscope_is {command.name}'"
        if not command.arguments:
            yield f"{start} -f"
        for inner in command.commands:
            yield f"{start} -a {inner.words[-1]} -d {quote(inner.help)}"
        if command.choices:
            yield f"{start} -a {quote(' '.join(command.choices))}"
        for flag in command.flags:
            value = " -r -F" if flag.takes_path() else " -x" if flag.value else ""
            if flag.choices():
                value += f" -a {quote(' '.join(flag.choices()))}"
            yield f"{start} -l {flag.name[2:]}{value} -d {quote(flag.summary())}"
