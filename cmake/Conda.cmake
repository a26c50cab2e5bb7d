# The toolchain file for the environment that installer/conda.sh makes. None of the system's libraries is used.
get_filename_component(environment ${CMAKE_CURRENT_LIST_DIR}/../build-conda/environment ABSOLUTE)
set(KERNELSCOPE_CONDA ${environment} CACHE INTERNAL "The conda-forge environment")

set(triple x86_64-conda-linux-gnu)
set(CMAKE_C_COMPILER ${environment}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${environment}/bin/${triple}-g++)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(ENV{CUDACXX} ${environment}/bin/nvcc)

set(CMAKE_FIND_ROOT_PATH ${environment} ${environment}/${triple}/sysroot)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_LIBDIR} ${environment}/lib/pkgconfig:${environment}/share/pkgconfig)

# An RPATH counts before LD_LIBRARY_PATH, which may name another Qt.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--disable-new-dtags,-rpath-link,${environment}/lib")
set(CMAKE_INSTALL_RPATH ${environment}/lib)
