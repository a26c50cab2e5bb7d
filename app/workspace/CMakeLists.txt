# Runs and workspaces as values and as files: Qt Core, and no window.
add_library(ks_workspace STATIC
  chunks.cpp journal.cpp png_text.cpp recording.cpp recording_writer.cpp replay.cpp take.cpp thinner.cpp
  workspace.cpp
  codec/fields.cpp codec/fields_numbers.cpp codec/file_digest.cpp codec/filter_values.cpp codec/inputs.cpp
  codec/lab_values.cpp codec/lvq_pictures.cpp codec/lvq_values.cpp codec/packing.cpp codec/runtime_values.cpp
  codec/take_values.cpp codec/tour_values.cpp codec/zip.cpp)
target_link_libraries(ks_workspace PUBLIC ks_core PRIVATE ZLIB::ZLIB)
ks_share_headers(ks_workspace <QFile> <QJsonObject> <QThread> <fmt/format.h> <stop_token>)
# Each of these uses one workbench's namespace, and the workbenches have names in common.
set_source_files_properties(codec/filter_values.cpp codec/lab_values.cpp codec/tour_values.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(codec/lvq_pictures.cpp codec/lvq_values.cpp PROPERTIES UNITY_GROUP lvq)
set_source_files_properties(codec/zip.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # it sets ZLIB_CONST
