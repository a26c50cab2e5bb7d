# All that Kernelscope is built with, from conda-forge. installer/conda.sh installs it, section by section.
name: kernelscope
channels: [conda-forge, nodefaults]
dependencies:
  # engine
  - gxx_linux-64>=12,<15
  - sysroot_linux-64=2.28
  - binutils
  - cmake>=3.25
  - ninja
  - ccache
  - patchelf
  - pkg-config
  - fmt
  - libhwy
  - nanoflann
  - zstd
  - zstd-static
  # program
  - qt6-main>=6.4
  - libgl-devel
  - cli11
  - freetype
  - libogg
  - libsndfile
  - libzip
  - mpg123
  - pulseaudio-client
  - soxr
  - uchardet
  - zlib
  - tzdata
  - python
  # converters
  - clangxx>=14,<23
  - ffmpeg>=5.1
  - libgdal-core
  - libgdal-xls>=3.11  # earlier ones do not insist on their own libgdal-core
  - openssh
  # cuda
  - cuda-version=12
  - cuda-nvcc
  - cuda-nvtx-dev
  - libcufft-dev
  - libcurand-dev
