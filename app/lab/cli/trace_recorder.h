#pragma once

#include "app/io/file.h"
#include "app/session/runner.h"
#include "gpu/lab/trace.h"

namespace ks::app {

/// For --trace: keeps all the runs of a runner, end to end. Without a path it does nothing.
class TraceRecorder : public QObject {
 public:
  /// Throws Error at once if the file cannot be written.
  TraceRecorder(const Runner& runner, const QString& path);

  void save();

 private:
  void add(std::vector<Timing> timings);

  QString path_;
  std::optional<OutputFile> file_;
  lab::Trace trace_;
  bool onCard_ = false;
  double runStartMs_ = 0;
  double endMs_ = 0;
};

}  // namespace ks::app
