# shellcheck shell=bash
# What the scripts that build Kernelscope have in common.

# shellcheck source=installer/apt.sh
source "$(dirname "${BASH_SOURCE[0]}")/apt.sh"

install_build_packages() {
  install_missing g++ make cmake pkgconf python3 qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev \
    libfftw3-dev libsndfile1-dev libnanoflann-dev libcli11-dev libfmt-dev zlib1g-dev tzdata fonts-inter \
    libpulse-dev libmpg123-dev libogg-dev libsoxr-dev libhwy-dev libfreetype-dev
}

# The playback tests start a sound server of their own and record from it, and also play through Qt, as other systems
# than Linux do. Another test makes films.
install_test_packages() {
  install_missing pulseaudio pulseaudio-utils qt6-multimedia-dev ffmpeg
}

# What the sanitize preset needs besides. The leak suppressions match only with llvm-22's symbolizer.
install_sanitizer_packages() {
  install_missing clang-22 libclang-rt-22-dev libomp-22-dev llvm-22 lld-22 ninja-build
}

# One compiler for each core, as far as there is a gigabyte for each.
compile_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable/ { n = int($2 / 1e6); print n < 1 ? 1 : n < cores ? n : cores }' /proc/meminfo
}

# cached BUILD_FOLDER NAME gives the value of a variable in CMake's cache.
cached() {
  sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"
}

# Whether a configured folder found the toolkit and uses it.
has_cuda() {
  grep -q 'Kernelscope_WITH_CUDA ON' "$1/KernelscopeConfig.cmake"
}
