#pragma once

#include <QWidget>
#include <future>

#include "gpu/lab/trace.h"

namespace ks::app {

/// Asks where a trace is to go, and writes it on a thread of its own: a million events take a few seconds.
class TraceExport : public QObject {
  Q_OBJECT

 public:
  /// Takes the trace as it is now.
  void ask(QWidget* window, const lab::Trace& trace);

 Q_SIGNALS:
  void failed(const QString& why);

 private:
  std::vector<std::future<void>>
      writers_;  ///< waited for at the end, so that closing the window loses no file
};

}  // namespace ks::app
