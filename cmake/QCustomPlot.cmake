# Gives the target QCustomPlotQt6::QCustomPlotQt6: the system's, or else a static library of release 2.1.0.
find_package(Qt6 REQUIRED COMPONENTS PrintSupport)
if(NOT FETCHCONTENT_SOURCE_DIR_QCUSTOMPLOT)
  find_package(QCustomPlotQt6 QUIET)
endif()
if(QCustomPlotQt6_FOUND)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Fetch.cmake)
ks_fetch(qcustomplot q/qcustomplot/qcustomplot_2.1.0+dfsg1.orig.tar.gz
  b633167e3d4352ea5aa66bb7d51f7db43b82558cdab9231823ae8af338ab22d4)
ks_keep_licence(qcustomplot ${qcustomplot_SOURCE_DIR}/GPL.txt)

# The release shows moc its namespace as a class, which Qt 6 cannot compile. So a mended copy is built.
set(copy ${PROJECT_BINARY_DIR}/qcustomplot)
file(READ ${qcustomplot_SOURCE_DIR}/qcustomplot.h header)
string(REGEX REPLACE "#ifndef Q_MOC_RUN[\r\n]+namespace QCP {[^#]*#else[^#]*#endif" "namespace QCP {\nQ_NAMESPACE"
  header "${header}")
file(WRITE ${copy}/mended "${header}")
file(COPY_FILE ${copy}/mended ${copy}/qcustomplot.h ONLY_IF_DIFFERENT)
configure_file(${qcustomplot_SOURCE_DIR}/qcustomplot.cpp ${copy}/qcustomplot.cpp COPYONLY)

add_library(qcustomplot STATIC ${copy}/qcustomplot.cpp ${copy}/qcustomplot.h)
add_library(QCustomPlotQt6::QCustomPlotQt6 ALIAS qcustomplot)
target_include_directories(qcustomplot SYSTEM PUBLIC ${copy})
target_link_libraries(qcustomplot PUBLIC Qt6::Widgets Qt6::PrintSupport)
target_compile_options(qcustomplot PRIVATE -w)
set_target_properties(qcustomplot PROPERTIES CXX_STANDARD 17)
