# Lessons. They work the window through a Stage, and know nothing else of it.
add_library(ks_lessons STATIC
  draft.cpp draft_saving.cpp facts.cpp facts_lab.cpp facts_workbenches.cpp formula.cpp guide.cpp
  handout_html.cpp handout_pdf.cpp handout_run.cpp lesson_controller.cpp library.cpp performer.cpp
  performer_runs.cpp requests.cpp run_driver.cpp script.cpp script_lines.cpp script_setup.cpp
  script_views.cpp supplies.cpp words.cpp)
target_link_libraries(ks_lessons PUBLIC ks_ui ks_workspace)
ks_share_headers(ks_lessons <QDir> <QJsonArray> <QJsonObject> <QThread> <QTimer> <QWidget> <stop_token>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB lessons CONFIGURE_DEPENDS ${resources}/lessons/*.lesson)
file(GLOB recordings CONFIGURE_DEPENDS ${resources}/recordings/*.ksrec)
qt_add_resources(ks_lessons lessons PREFIX / BASE ${resources} FILES ${lessons} ${recordings} OPTIONS --no-compress)
