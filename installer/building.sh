# shellcheck shell=bash
# What the scripts that build Kernelscope have in common.

# shellcheck source=installer/apt.sh
source "$(dirname "${BASH_SOURCE[0]}")/apt.sh"
# shellcheck source=installer/conda.sh
source "$(dirname "${BASH_SOURCE[0]}")/conda.sh"
# shellcheck source=installer/driver.sh
source "$(dirname "${BASH_SOURCE[0]}")/driver.sh"

build_packages=(g++ make ninja-build ccache cmake pkgconf python3
  qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev
  libsndfile1-dev libnanoflann-dev libcli11-dev libfmt-dev zlib1g-dev tzdata fonts-inter
  libpulse-dev libmpg123-dev libogg-dev libsoxr-dev libhwy-dev libfreetype-dev libmd4c-dev libmd4c-html0-dev
  libuchardet-dev libzip-dev libzstd-dev)

# The programs that read spreadsheets, maps, most compressed audio and videos, compile users' kernels and reach servers.
converters=(gdal-bin ffmpeg clang openssh-client)

# apt_serves [PACKAGE...]: whether the build's packages, and those named, are installed or can be, with Qt 6.4 or later.
apt_serves() {
  command -v apt-get >/dev/null || return
  [[ -z $(missing_packages "${build_packages[@]}" "$@") ]] || can_be_root || return
  at_least "$(offered_version qt6-base-dev)" 6.4
}

install_build_packages() {
  install_missing "${build_packages[@]}"
  # Some releases have the plugins that draw the icons in a package of their own.
  if apt-cache show qt6-svg-plugins 2>/dev/null | grep -x 'Package: qt6-svg-plugins' >/dev/null; then
    install_missing qt6-svg-plugins
  fi
}

install_converters() {
  install_missing "${converters[@]}"
}

# configure SOURCE_FOLDER BUILD_FOLDER [CMAKE_ARGUMENT...], with the environment's tools after enter_environment. A
# folder that had the other tools starts afresh. A new folder gets Ninja, which the compile cache needs.
configure() {
  local had=''
  if uses_conda "$2"; then had=yes; fi
  if [[ $had != "$in_environment" ]]; then rm -rf "$2"/{CMakeCache.txt,CMakeFiles}; fi
  if command -v ninja >/dev/null; then local -x CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake -S "$1" -B "${@:2}" >&2
}

# install_test_packages BUILD_FOLDER
install_test_packages() {
  install_converters
  # For the handout's test. Ubuntu has it only as a snap, and there that test skips.
  if grep -qsx ID=debian /etc/os-release && can_be_root; then install_missing chromium; fi
  unpack_sound_server "$1/sound-server"
  unpack_ssh_server "$1/ssh-server"
}

# wrap_unpacked FOLDER PROGRAM_IN_ITS_ROOT PRELOADED_LIBRARIES [OPTION...] writes FOLDER/bin/NAME, which starts it.
wrap_unpacked() {
  local script=$1/bin/${2##*/} libraries
  libraries=$(find "$1/root" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -sd:)
  mkdir -p "$1/bin"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q LD_PRELOAD=%q exec' "$libraries" "$3" >"$script"
  printf ' %q' "$1/root/$2" "${@:4}" >>"$script"
  echo ' "$@"' >>"$script"
  chmod +x "$script"
}

# The playback tests start a sound server of their own, and record from it. Installing PulseAudio would put it in the
# place of a desktop's PipeWire, so it is only unpacked. FOLDER/bin has the two programs that the tests run.
unpack_sound_server() {
  if [[ -x $1/bin/parec ]] || ! command -v apt-get >/dev/null; then return; fi
  unpack_packages "$1/root" pulseaudio pulseaudio-utils
  wrap_unpacked "$1" usr/bin/pulseaudio '' "--dl-search-path=$(dirname "$(find "$1/root" -name module-null-sink.so)")"
  wrap_unpacked "$1" usr/bin/parec ''
}

# The tests of the link start an sshd of their own on loopback. Installing it would open this machine to logins, so it
# is only unpacked. The two wrappers let it serve a made-up user, with a password and without root.
unpack_ssh_server() {
  if [[ -x $1/bin/sshd ]] || ! command -v apt-get >/dev/null; then return; fi
  unpack_packages "$1/root" openssh-server libuid-wrapper libnss-wrapper tcsh
  wrap_unpacked "$1" "$(find "$1/root" -type f -path '*/bin/tcsh' -printf %P)" ''
  # Since OpenSSH 9.8 it starts further programs, by their installed paths.
  local part options=()
  for part in Session Auth; do
    if [[ -x $1/root/usr/lib/openssh/sshd-${part,} ]]; then options+=("-oSshd${part}Path=$1/root/usr/lib/openssh/sshd-${part,}"); fi
  done
  wrap_unpacked "$1" usr/sbin/sshd libuid_wrapper.so:libnss_wrapper.so "${options[@]}"
}

# What the sanitize preset needs besides. The leak suppressions match only with llvm-22's symbolizer.
install_sanitizer_packages() {
  install_missing clang-22 libclang-rt-22-dev llvm-22 lld-22 ninja-build
}

# Before version 22, clang-tidy also walks every system header, which takes several times as long.
install_tidy_packages() {
  install_missing clang-tidy-22 clang-22 clang-tools-22 python3 git
}

# One compiler for each core, as far as there is a gigabyte for each.
compile_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable/ { n = int($2 / 1e6); print n < 1 ? 1 : n < cores ? n : cores }' /proc/meminfo
}

# cached BUILD_FOLDER NAME gives the value of a variable in CMake's cache.
cached() {
  sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"
}

# Gives the folder of the plugins of a build's Qt.
qt_plugins() {
  realpath "$(cached "$1" Qt6_DIR)/../../qt6/plugins"
}

# configure_portable BUILD_FOLDER ON|OFF SECTION... enters the environment, with those sections of environment.yml, and
# configures a release for glibc 2.28: with CUDA 12 for every card, or without CUDA.
configure_portable() {
  local cuda='' program=OFF
  if [[ $2 == ON ]]; then cuda=$(suitable_cuda ''); fi
  if [[ ${*:3} == *program* ]]; then program=ON; fi
  install_environment "$cuda" "${@:3}"
  enter_environment
  configure "$checkout" "$1" -DCMAKE_BUILD_TYPE=Release -DKERNELSCOPE_{CUDA,ALL_CARDS}="$2" -DKERNELSCOPE_PROGRAM=$program
  if [[ $2 == ON ]] && ! has_cuda "$1"; then
    echo "The toolkit in $environment does not work. Delete that folder, or use --cpu." >&2
    return 1
  fi
}

# Whether a configured folder found the toolkit and uses it.
has_cuda() {
  grep -q 'Kernelscope_WITH_CUDA ON' "$1/KernelscopeConfig.cmake"
}
