# Runs and workspaces as values and as files: Qt Core, and no window.
add_library(ks_workspace STATIC journal.cpp replay.cpp take.cpp)
target_link_libraries(ks_workspace PUBLIC ks_core)
target_precompile_headers(ks_workspace PRIVATE <QFile> <QJsonObject> <QThread> <fmt/format.h> <stop_token>)
