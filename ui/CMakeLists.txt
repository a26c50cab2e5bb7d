include(${PROJECT_SOURCE_DIR}/cmake/QCustomPlot.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Md4c.cmake)

add_library(ks_ui STATIC
  common/banner.cpp common/control_bar.cpp common/controls.cpp common/controls_menu.cpp common/figure.cpp
  common/figure_pose.cpp common/figure_sheet.cpp common/figure_svg.cpp common/format.cpp common/headline.cpp
  common/pdf.cpp
  common/keyboard_guide.cpp common/lettering.cpp common/painted_view.cpp common/parameter_form.cpp
  common/plot.cpp common/status_strip.cpp common/table_model.cpp common/theme.cpp common/track.cpp
  common/bar_table.cpp common/widgets.cpp
  filter/band_form.cpp filter/band_table.cpp filter/bank_plot.cpp filter/calibration_dialog.cpp
  filter/design_plot.cpp filter/design_view.cpp filter/filter_actions.cpp filter/filter_page.cpp
  filter/gain_faders.cpp filter/heat_map.cpp filter/level_bars.cpp filter/level_curve.cpp filter/levels.cpp
  filter/levels_panel.cpp filter/meter_panel.cpp
  filter/response_traces.cpp filter/spectrum_plot.cpp filter/time_view.cpp filter/timeline.cpp
  filter/transport.cpp filter/wave_views.cpp filter/waveform.cpp
  lvq/board.cpp lvq/cell_samples.cpp lvq/class_style.cpp lvq/confusion.cpp lvq/confusion_grid.cpp
  lvq/confusion_view.cpp lvq/digit_pad.cpp lvq/ladder_view.cpp lvq/learning_curves.cpp lvq/lvq_actions.cpp
  lvq/lvq_headline.cpp lvq/lvq_page.cpp lvq/pace_control.cpp lvq/plane_painter.cpp lvq/plane_scene.cpp
  lvq/plane_view.cpp lvq/prototype_gallery.cpp lvq/recipe_panel.cpp lvq/regions.cpp lvq/relevance_view.cpp
  lvq/sketch.cpp lvq/vector_pictures.cpp
  profile/compare_view.cpp profile/histogram_view.cpp profile/kernel_card.cpp profile/kernel_card_figures.cpp
  profile/kernel_card_sheet.cpp profile/kernel_notes.cpp profile/lab_panel.cpp profile/lab_wording.cpp
  profile/line_chart.cpp profile/memory_view.cpp profile/occupancy_account.cpp profile/race_lanes.cpp
  profile/race_table.cpp profile/race_view.cpp profile/range_table.cpp profile/range_usage.cpp
  profile/roofline_axes.cpp profile/roofline_chart.cpp profile/roofline_labels.cpp profile/roofline_list.cpp
  profile/roofline_scene.cpp profile/roofline_standing.cpp profile/roofline_view.cpp profile/run_summary.cpp
  profile/source_view.cpp profile/sweep_view.cpp profile/syntax.cpp profile/time_bars.cpp
  profile/timeline_gestures.cpp profile/timeline_panel.cpp profile/timeline_range.cpp profile/timeline_strip.cpp
  profile/timeline_style.cpp profile/timeline_view.cpp profile/timings_panel.cpp
  teach/figure_dialog.cpp teach/figure_preview.cpp teach/lesson_panel.cpp teach/lesson_text.cpp
  teach/manual_window.cpp teach/passage_view.cpp teach/script_editor.cpp
  teach/presenter.cpp teach/replay_bar.cpp teach/spotlight.cpp teach/start_page.cpp teach/start_tile.cpp
  teach/thumbnails.cpp warps/thumbnail.cpp warps/time_wording.cpp
  tour/city_map.cpp tour/dense_path.cpp tour/graticule.cpp tour/map_labels.cpp tour/map_painter.cpp
  tour/map_panel.cpp tour/map_view.cpp tour/phase_list.cpp tour/polyline.cpp tour/projection.cpp
  tour/raster.cpp tour/rival_line.cpp tour/run_curves.cpp tour/run_history.cpp tour/scene.cpp tour/spread_plot.cpp
  tour/stop_list.cpp tour/tour_canvas.cpp tour/tour_page.cpp tour/tracing.cpp
  warps/access_wording.cpp warps/array_map_view.cpp warps/bank_diagram.cpp warps/code_editor.cpp
  warps/count_wording.cpp warps/counts_view.cpp warps/detail_panel.cpp warps/flow_diagram.cpp
  warps/kernel_editor.cpp warps/knob_panel.cpp warps/lane_diagram.cpp warps/lanes_view.cpp warps/line_match.cpp
  warps/mask_ribbon.cpp warps/occupancy_picture.cpp warps/occupancy_view.cpp warps/output_pictures.cpp
  warps/output_view.cpp warps/sector_diagram.cpp warps/source_panel.cpp warps/step_wording.cpp
  warps/version_view.cpp warps/warp_cursor.cpp warps/warp_inspector.cpp warps/warp_scene.cpp warps/warps_actions.cpp
  warps/warps_page.cpp)
target_link_libraries(ks_ui PUBLIC ks_gpu Qt6::Widgets QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport
  PRIVATE Qt6::Svg md4c::html ks_fonts)
if(WIN32)  # Qt is static there, and by itself links only the plugin for the screen
  target_link_libraries(ks_ui PUBLIC Qt6::QOffscreenIntegrationPlugin)
endif()
ks_share_headers(ks_ui <qcustomplot.h>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(ks_ui style PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})

# Help shows the manual.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png
  ${PROJECT_SOURCE_DIR}/docs/images/*.svg)
qt_add_resources(ks_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
  FILES ${manual} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)

# The kernel cards show the source that was compiled.
foreach(suffix cpp cu cuh h)
  file(GLOB_RECURSE some CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/gpu/*.${suffix})
  list(APPEND sources ${some})
endforeach()
list(FILTER sources EXCLUDE REGEX "/gpu/lab/")
qt_add_resources(ks_ui sources PREFIX /sources BASE ${PROJECT_SOURCE_DIR} FILES ${sources})
