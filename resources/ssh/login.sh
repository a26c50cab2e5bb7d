# shellcheck shell=sh
# A server's /bin/sh reads this from the stream that the engine then takes over, so one login does it all.
# app/session/login.cpp sends it with a call of `login`, and sends nothing more until it is asked.

# A login script may have left a line unfinished.
say() {
  printf '\nkernelscope-login %s\n' "$*"
}

fits() {
  [ -x "$1" ] && [ "$("$1" --version 2>/dev/null </dev/null)" = "$greeting" ]
}

is_whole() {
  [ -f "$1" ] && [ "$(($(wc -c <"$1")))" = "$size" ]
}

start() {
  trap - HUP TERM PIPE XFSZ
  say start
  exec "$1"
}

# fail STEP WORDS
fail() {
  rm -f "$part"
  say "failed $1 $(printf %s "$2" | tr '\n' ' ' | cut -c 1-500)"
  exit 1
}

receive() {
  trap 'rm -f "$part"; exit 1' HUP TERM PIPE
  trap '' XFSZ
  umask 077
  words=$(mkdir -p "$folder" 2>&1 && mktemp "$folder/part-XXXXXX" 2>&1) || fail write "$words"
  part=$words
  chmod 700 "$part"
  [ -x "$part" ] || fail noexec
  say ready
  words=$(head -c "$size" 2>&1 >"$part") || fail write "$words"
  is_whole "$part" || fail write "only a part of it arrived"
  words=$("$part" --version 2>&1 </dev/null)
  [ "$words" = "$greeting" ] || fail run "$words"
  words=$(mv -f "$part" "$engine" 2>&1) || fail write "$words"
}

# The three that were used last stay, for a user with several machines. A part goes after a day.
tidy() (
  cd "$folder" || exit
  # shellcheck disable=SC2012 # only these names are ours
  ls -t | sed -n '/^engine-[0-9a-f]\{16\}$/p' | sed 1,3d | while read -r old; do rm -f "$old"; done
  find . -name 'part-??????' -type f -mtime +0 -exec rm -f {} +
)

# login GREETING NAME SIZE
login() {
  greeting=$1 size=$3 part=
  case ${XDG_CACHE_HOME-} in
    /*) folder=$XDG_CACHE_HOME/kernelscope ;;
    *) folder=$HOME/.cache/kernelscope ;;
  esac
  engine=$folder/$2
  installed=$(command -v kernelscope-engine)
  if fits "$installed"; then start "$installed"; fi
  if is_whole "$engine" && fits "$engine"; then
    touch "$engine" 2>/dev/null
    start "$engine"
  fi

  found=none
  for other in "$installed" "$folder"/engine-*; do
    if [ -f "$other" ]; then found=other; fi
  done
  say "missing $found $(uname -s) $(uname -m) $folder"
  read -r answer && [ "$answer" = copy ] || exit 1
  receive
  tidy >/dev/null 2>&1 </dev/null
  start "$engine"
}
