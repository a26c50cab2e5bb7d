#include "app/lab/window/trace_export.h"

#include "app/io/file.h"
#include "app/lab/trace_file.h"
#include "app/shell/file_dialogs.h"

namespace ks::app {

void exportTrace(QWidget* window, const lab::Trace& trace, Background& background) {
  const auto write = [&background, copy = std::make_shared<const lab::Trace>(trace)](const QString& path) {
    background.run([copy, path](const std::stop_token&) {
      checkTracePath(path);
      OutputFile file(path);
      writeTrace(*copy, path, file);
      file.commit();
      return Background::Sequel();
    });
  };
  askForOutput(window, "Export Trace", Output::Trace,
               {{"Chrome trace, for Perfetto", ".json"}, {"Table", ".csv"}}, "trace", write);
}

}  // namespace ks::app
