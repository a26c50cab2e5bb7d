# Installs the component `engines`: gpu/ as the CMake package Kernelscope, with the target Kernelscope::engines.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kernelscope)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/kernelscope)

add_library(Kernelscope::engines ALIAS ks_gpu)
set_target_properties(ks_gpu PROPERTIES EXPORT_NAME engines OUTPUT_NAME kernelscope_engines)
target_compile_features(ks_gpu INTERFACE cxx_std_20)

# The archive is static, so its users link what it needs. KernelscopeConfig.cmake finds it. Only gpu/wire
# needs zstd, and no installed header leads there.
target_link_libraries(ks_gpu INTERFACE $<INSTALL_INTERFACE:Threads::Threads>)
if(KS_WITH_CUDA)
  # The runtime that the kernels were compiled for comes along, so that users need no toolkit.
  set(runtime_folder ${CMAKE_INSTALL_LIBDIR}/kernelscope)
  get_filename_component(runtime_name ${CUDA_cudart_static_LIBRARY} NAME)
  file(REAL_PATH ${CUDA_cudart_static_LIBRARY} runtime)
  install(FILES ${runtime} DESTINATION ${runtime_folder} RENAME ${runtime_name} COMPONENT engines)
  target_link_libraries(ks_gpu INTERFACE
    "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${runtime_folder}/${runtime_name};$<$<PLATFORM_ID:Linux>:rt>>")
endif()

install(TARGETS ks_gpu EXPORT KernelscopeTargets ARCHIVE COMPONENT engines INCLUDES DESTINATION ${header_folder})
install(EXPORT KernelscopeTargets NAMESPACE Kernelscope:: DESTINATION ${package_folder} COMPONENT engines)
configure_file(cmake/KernelscopeConfig.cmake.in KernelscopeConfig.cmake @ONLY)
write_basic_package_version_file(KernelscopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/KernelscopeConfig.cmake ${PROJECT_BINARY_DIR}/KernelscopeConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT engines)
install(FILES LICENSE installer/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT engines)

install(CODE "
  include([[${PROJECT_SOURCE_DIR}/cmake/PublicHeaders.cmake]])
  install_public_headers([[${PROJECT_SOURCE_DIR}]] [[${header_folder}]])" COMPONENT engines)
