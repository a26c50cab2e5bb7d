# Installs the component `program`: all that installer/package puts into a package.
install(TARGETS kernelscope RUNTIME COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE installer/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program PATTERN handout.* EXCLUDE)
if(NOT UNIX)
  return()
endif()

set(share ${CMAKE_INSTALL_DATAROOTDIR})
if(NOT APPLE)
  install(FILES installer/desktop/kernelscope.desktop DESTINATION ${share}/applications COMPONENT program)
  install(FILES installer/desktop/kernelscope.xml DESTINATION ${share}/mime/packages COMPONENT program)
  install(FILES installer/desktop/local.kernelscope.Kernelscope.metainfo.xml DESTINATION ${share}/metainfo
    COMPONENT program)
  install(FILES resources/icons/kernelscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps COMPONENT program)
endif()

# The manual page and the completions are made from the program's own help, so they cannot differ from it.
find_program(KERNELSCOPE_PYTHON python3 HINTS /usr/bin)  # the system's also works under sudo
if(NOT KERNELSCOPE_PYTHON OR CMAKE_CROSSCOMPILING)
  message(STATUS "Kernelscope: the manual page and the completions need Python and a native build, and are left out")
  return()
endif()
set(made ${PROJECT_BINARY_DIR}/manual)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${KERNELSCOPE_PYTHON}]] -B
  [[${PROJECT_SOURCE_DIR}/installer/manual/write.py]] [[$<TARGET_FILE:kernelscope>]] [[${made}]])" COMPONENT program)
install(FILES ${made}/kernelscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${made}/kernelscope DESTINATION ${share}/bash-completion/completions COMPONENT program)
install(FILES ${made}/_kernelscope DESTINATION ${share}/zsh/site-functions COMPONENT program)
install(FILES ${made}/kernelscope.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT program)
# After `sudo cmake --install` they would belong to root, in the user's folder.
install(CODE "file(REMOVE_RECURSE [[${made}]])" COMPONENT program)
