# shellcheck shell=bash
# Which CUDA this machine's NVIDIA driver and toolkit have.

# Whether version $1 is at least $2.
at_least() {
  printf '%s\n' "$2" "$1" | sort -CV
}

# Gives the newest CUDA that the driver runs, such as 12.4, or nothing without a driver. WSL keeps its own apart.
driver_cuda() {
  { PATH=$PATH:/usr/lib/wsl/lib timeout 60 nvidia-smi 2>/dev/null || true; } |
    sed -n 's/.*CUDA[A-Z ]* Version *: *\([0-9]*\.[0-9]*\).*/\1/p' | head -1
}

# Gives the version of the toolkit that cmake/Cuda.cmake finds on this system, or nothing.
toolkit_cuda() {
  { PATH=$PATH:/usr/local/cuda/bin:/opt/cuda/bin "${CUDACXX:-nvcc}" --version 2>/dev/null || true; } |
    sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p'
}

# lacks_toolkit DRIVER TOOLKIT, in the versions above. A driver runs the toolkits up to its own major version.
lacks_toolkit() {
  at_least "${1:-0}" 12 && ! { at_least "${2:-0}" 12 && ((${2%.*} <= ${1%.*})); }
}

# Gives the newest toolkit of conda-forge that suits the driver $1. CUDA 13 would leave out cards before 7.5.
suitable_cuda() {
  if at_least "${1:-13}" 12.9; then echo 12.9; else echo "$1"; fi
}
