# shellcheck shell=bash
# These write only to standard error, so that the program's own output stays clean.

# Gives those of the named Debian or Ubuntu packages that are not installed.
missing_packages() {
  local package
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) != *[ih]i\ * ]]; then echo "$package"; fi
  done
}

# It asks for no password, so a right to sudo that needs one is known only by the usual groups.
can_be_root() {
  ((EUID == 0)) && return
  command -v sudo >/dev/null && { id -Gn | grep -qE '(^| )(sudo|admin|wheel)( |$)' || sudo -n true 2>/dev/null; }
}

# With systemd taken to be offline, a package's scripts can start or restart no service.
as_root() {
  local command=(env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 NEEDRESTART_SUSPEND=1 "$@")
  if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi >&2
}

update_lists() {
  as_root apt-get update -qq || echo "Some package lists could not be updated; trying anyway." >&2
}

# Gives the version of a package that is installed, or else that apt would install. It may update apt's lists.
offered_version() {
  local try version
  version=$(dpkg-query -W -f '${Version}' "$1" 2>/dev/null) || true
  for try in old new; do
    if [[ $version ]]; then break; fi
    if [[ $try == new ]] && can_be_root; then update_lists; fi
    version=$(LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p') || true
  done
  echo "$version"
}

# Installs those of the named packages that are missing, and says which. If that would remove any package, it fails and
# changes nothing.
install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. You need your system's equivalents of: $*" >&2
    return
  fi
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install --no-remove ${missing[*]}" >&2
    return 1
  fi
  echo "Installing: ${missing[*]}" >&2
  update_lists
  as_root apt-get install --no-remove -y --no-install-recommends "${missing[@]}"
}

# unpack_packages FOLDER PACKAGE... puts their files into FOLDER, with those of all that they need and the system lacks.
# It needs no root, and runs none of the packages' scripts.
unpack_packages() {
  local folder=$1 deb wanted
  local work=$folder/apt
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)")
  echo "Unpacking into $folder: ${*:2}" >&2
  mkdir -p "$work"/{lists,archives}/partial
  "${apt[@]}" update >&2 || echo "Some package lists could not be updated; trying anyway." >&2
  mapfile -t wanted < <("${apt[@]}" install --simulate --no-install-recommends "${@:2}" | sed -n 's/^Inst \([^ ]*\).*/\1/p')
  (cd "$work" && "${apt[@]}" download "${@:2}" "${wanted[@]}" >&2) || return
  for deb in "$work"/*.deb; do dpkg-deb --extract "$deb" "$folder" || return; done
  rm -r "$work"
}
