# Lessons. They work the window through a Stage, and know nothing else of it.
add_library(ks_lessons STATIC
  facts.cpp facts_lab.cpp facts_workbenches.cpp formula.cpp library.cpp script.cpp script_setup.cpp script_views.cpp words.cpp
  performer.cpp performer_runs.cpp requests.cpp run_driver.cpp supplies.cpp
  handout_html.cpp handout_pdf.cpp handout_run.cpp
  draft.cpp draft_saving.cpp guide.cpp lesson_controller.cpp script_lines.cpp)
target_link_libraries(ks_lessons PUBLIC ks_ui ks_workspace)
target_precompile_headers(ks_lessons PRIVATE <QDir> <QJsonArray> <QJsonObject> <QThread> <QTimer> <QWidget> <stop_token>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*.lesson)
file(GLOB recordings CONFIGURE_DEPENDS ${resources}/recordings/*.ksrec)
qt_add_resources(ks_lessons lessons PREFIX / BASE ${resources} FILES ${lessons} ${recordings} OPTIONS --no-compress)
