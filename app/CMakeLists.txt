find_package(CLI11 REQUIRED)
find_package(Freetype 2.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(MPG123 REQUIRED IMPORTED_TARGET libmpg123)
pkg_check_modules(OGG REQUIRED IMPORTED_TARGET ogg)
pkg_check_modules(SOXR REQUIRED IMPORTED_TARGET GLOBAL soxr)

# The embedded font's digits. Qt can draw text only with a display plug-in, so FreeType does it.
add_library(ks_glyphs STATIC formats/digit_glyphs.cpp)
target_link_libraries(ks_glyphs PRIVATE ks_fonts ks_gpu Freetype::Freetype Qt6::Core)

# Everything that needs no window: Qt Core, and Qt Gui only to decode pictures.
add_library(ks_core STATIC
  cli/collisions.cpp cli/devices_report.cpp cli/filter_command.cpp cli/filter_flags.cpp cli/filter_options.cpp
  cli/filter_report.cpp cli/flags.cpp cli/interrupt.cpp cli/invocation.cpp cli/ladder_report.cpp
  cli/lvq_command.cpp cli/lvq_flags.cpp cli/lvq_report.cpp cli/output_flags.cpp cli/race_command.cpp
  cli/race_flags.cpp cli/report.cpp cli/soak.cpp cli/terminal.cpp cli/tour_command.cpp cli/tour_flags.cpp
  cli/trace_recorder.cpp formats/answers_file.cpp formats/audio_container.cpp formats/audio_format.cpp
  formats/audio_parts.cpp formats/audio_reader.cpp formats/audio_stream.cpp formats/audio_writer.cpp
  formats/bank_file.cpp formats/city_columns.cpp formats/city_file.cpp formats/city_table.cpp
  formats/city_writer.cpp formats/class_order.cpp formats/column_choice.cpp formats/file.cpp
  formats/frame_files.cpp formats/geojson.cpp formats/gpx.cpp formats/headings.cpp formats/identify.cpp
  formats/idx_file.cpp formats/idx_names.cpp formats/input.cpp formats/joined_decoder.cpp
  formats/levels_file.cpp formats/local_number.cpp formats/lvq_pak.cpp formats/model_file.cpp
  formats/mpeg_decoder.cpp formats/number_titles.cpp formats/output_kind.cpp formats/packed_file.cpp
  formats/paths.cpp formats/picture.cpp formats/picture_folder.cpp formats/pixel_grid.cpp
  formats/route_choice.cpp formats/rows.cpp formats/scratch_folder.cpp formats/sound_decoder.cpp
  formats/sound_io.cpp formats/spliced_file.cpp formats/table_cell.cpp formats/table_preamble.cpp
  formats/table_roles.cpp formats/table_survey.cpp formats/taps_arrays.cpp formats/taps_reader.cpp
  formats/taps_table.cpp formats/taps_writer.cpp formats/text.cpp formats/tour_export.cpp
  formats/tour_file.cpp formats/trace_file.cpp formats/tsplib.cpp formats/tsplib_matrix.cpp
  formats/vector_file.cpp formats/vector_part.cpp formats/vector_samples.cpp formats/vector_table.cpp
  jobs/calibrate_job.cpp jobs/classify_job.cpp jobs/export_job.cpp jobs/filter_job.cpp jobs/job.cpp
  jobs/ladder_job.cpp jobs/load_job.cpp jobs/mix_response_job.cpp jobs/race_job.cpp jobs/run_log.cpp
  jobs/runner.cpp jobs/tour_job.cpp jobs/train_job.cpp jobs/worker.cpp)
target_link_libraries(ks_core PUBLIC ks_gpu Qt6::Core PkgConfig::SNDFILE
  PRIVATE ks_glyphs CLI11::CLI11 PkgConfig::MPG123 PkgConfig::OGG Qt6::Gui ZLIB::ZLIB)
target_compile_definitions(ks_core PUBLIC KS_VERSION="${PROJECT_VERSION}")
ks_share_headers(ks_core <QFile> <QJsonObject> <QThread> <fmt/format.h> <stop_token>)

add_subdirectory(workspace)
add_subdirectory(lessons)

# Playback. Only this library knows the audio system.
add_library(ks_audio STATIC audio/audio_line.cpp audio/audio_output.cpp audio/player.cpp)
target_link_libraries(ks_audio PUBLIC ks_gpu Qt6::Core PRIVATE PkgConfig::SOXR)
if(LINUX)
  pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
  target_sources(ks_audio PRIVATE audio/pulse_speaker.cpp)
  target_link_libraries(ks_audio PRIVATE PkgConfig::PULSE)
else()
  target_sources(ks_audio PRIVATE audio/qt_speaker.cpp)
  target_link_libraries(ks_audio PRIVATE Qt6::Multimedia)
endif()

add_library(ks_shell STATIC
  shell/actions.cpp shell/animation.cpp shell/background.cpp shell/bank_designer.cpp shell/bank_files.cpp
  shell/bank_painter.cpp shell/calibrator.cpp shell/call_names.cpp shell/captions.cpp shell/city_edits.cpp
  shell/column_dialog.cpp shell/command_outputs.cpp shell/controller.cpp shell/document_commands.cpp
  shell/documents.cpp shell/export_dialog.cpp shell/figure_cargo.cpp shell/figure_files.cpp
  shell/file_dialogs.cpp shell/files_in_use.cpp shell/filter_controller.cpp shell/filter_files.cpp
  shell/headless.cpp shell/keeper.cpp shell/lab_bench.cpp shell/lab_controller.cpp shell/lab_subjects.cpp
  shell/label_dialog.cpp shell/launch.cpp shell/lvq_controller.cpp shell/lvq_files.cpp shell/main_window.cpp
  shell/main_window_documents.cpp shell/main_window_lab.cpp shell/main_window_runs.cpp
  shell/main_window_status.cpp shell/opener.cpp shell/panels.cpp shell/recordings.cpp shell/repeatable.cpp
  shell/screenshot.cpp shell/side_runs.cpp shell/start_controller.cpp shell/tour_controller.cpp
  shell/tour_editor.cpp shell/tour_files.cpp shell/trace_export.cpp shell/view_state.cpp
  shell/window_stage.cpp shell/window_words.cpp)
target_link_libraries(ks_shell PUBLIC ks_audio ks_core ks_lessons ks_ui ks_workspace)
ks_share_headers(ks_shell <QApplication> <QMainWindow> <QTableView> <stop_token>)
add_library(ks_app ALIAS ks_shell)

add_executable(kernelscope main.cpp)
target_link_libraries(kernelscope PRIVATE ks_shell)
set_target_properties(kernelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
