# shellcheck shell=bash
# The conda-forge environment of environment.yml, which needs no root. These write only to standard error.

checkout=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
conda_folder=$checkout/build-conda
environment=$conda_folder/environment
in_environment=''

# Gives the program that makes environments, and fails if there is none.
conda_program() {
  type -P micromamba || type -P mamba || type -P conda || {
    # Their set-up for a shell may leave the program itself off the PATH.
    [[ -x ${MAMBA_EXE:-${CONDA_EXE:-}} ]] && echo "${MAMBA_EXE:-$CONDA_EXE}"
  }
}

explain_micromamba() {
  cat >&2 <<'END'
That needs micromamba, mamba or conda on the PATH. micromamba is one file, and needs no root: see
    https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
On a cluster, `module avail` may list one of the three.
END
}

# Gives the packages under the named comments of environment.yml.
packages_in() {
  awk -v names=" $* " '/^  # / { wanted = index(names, " " $2 " ") } wanted && /^  - / { print $2 }' "$checkout/environment.yml"
}

# Whether the environment was already asked for each of these packages.
environment_has() {
  [[ -f $environment/requested ]] && ! printf '%s\n' "$@" | grep -qvxFf "$environment/requested"
}

# install_from_conda PACKAGE... makes the environment, or adds to it.
install_from_conda() {
  if environment_has "$@"; then return; fi
  local program action=create
  program=$(conda_program) || {
    echo "Packages from conda-forge are missing." >&2
    explain_micromamba
    return 1
  }
  if [[ -d $environment/conda-meta ]]; then action=install; fi
  echo "Installing into $environment: $*" >&2
  # Otherwise some packages would be taken in builds that need this system's glibc.
  MAMBA_ROOT_PREFIX=$conda_folder CONDA_PKGS_DIRS=$conda_folder/pkgs XDG_CACHE_HOME=$conda_folder/cache \
    CONDA_OVERRIDE_GLIBC=2.28 \
    "$program" "$action" --yes --prefix "$environment" --override-channels --channel conda-forge "$@" >&2 || return
  printf '%s\n' "$@" >>"$environment/requested"
}

# install_environment CUDA SECTION... CUDA is the newest version of the toolkit that will do, or empty for no toolkit.
install_environment() {
  local wanted nvidia
  mapfile -t wanted < <(packages_in "${@:2}")
  if [[ $1 ]]; then
    mapfile -t nvidia < <(packages_in cuda | sed "s/^cuda-version.*/cuda-version>=12,<=$1/")
    environment_has "${nvidia[@]}" ||
      echo "Getting the CUDA toolkit, $1 at most, from conda-forge: about 300 MB to download, and 1 GB on disk." >&2
    wanted+=("${nvidia[@]}")
  fi
  install_from_conda "${wanted[@]}"
}

# link_sound_server FOLDER gives FOLDER/bin the two programs of the playback tests. They get an environment of their
# own, since the program's PulseAudio library would start a server that lay beside it.
link_sound_server() {
  local environment=$conda_folder/sound-server
  install_from_conda pulseaudio-daemon
  mkdir -p "$1/bin"
  ln -sf "$environment"/bin/{pulseaudio,parec} "$1/bin"
}

# From here on this shell builds with the environment's tools, whatever another environment or a module has set.
# shellcheck disable=SC2034 # configure reads in_environment
enter_environment() {
  unset CC CXX {C,CPP,CXX,CUDA,LD}FLAGS CPATH {C,CPLUS}_INCLUDE_PATH {,LD_}LIBRARY_PATH CMAKE_PREFIX_PATH \
    CUDAHOSTCXX NVCC_{PRE,AP}PEND_FLAGS PYTHON{HOME,PATH} QT_PLUGIN_PATH
  export PATH=$environment/bin:$PATH CMAKE_TOOLCHAIN_FILE=$checkout/cmake/Conda.cmake
  in_environment=yes
}

# Whether a folder was configured with the environment.
uses_conda() {
  grep -qs '^KERNELSCOPE_CONDA:' "$1/CMakeCache.txt"
}
