#include "app/shell/trace_export.h"

#include "app/formats/file.h"
#include "app/formats/trace_file.h"
#include "app/shell/file_dialogs.h"

namespace ks::app {

void TraceExport::ask(QWidget* window, const lab::Trace& trace) {
  const auto write = [this, copy = std::make_shared<const lab::Trace>(trace)](const QString& path) {
    const auto work = [this, copy, path] {
      try {
        checkTracePath(path);
        OutputFile file(path);
        writeTrace(*copy, path, file);
        file.commit();
      } catch (const std::exception& error) {
        Q_EMIT failed(error.what());
      }
    };
    std::erase_if(writers_, [](const std::future<void>& writer) {
      return writer.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    writers_.push_back(std::async(std::launch::async, work));
  };
  askForOutput(window, "Export Trace", {{"Chrome trace, for Perfetto", ".json"}, {"Table", ".csv"}}, "trace",
               write);
}

}  // namespace ks::app
