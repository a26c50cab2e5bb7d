#pragma once

#include <QString>
#include <functional>
#include <stop_token>

#include "app/io/attachments.h"
#include "gpu/runtime/error.h"

namespace ks::app {

/// One reading of one file: how a reader reports on it, and how it is stopped.
struct Reading {
  QString path;
  std::stop_token stop;
  std::function<void(double)> onProgress;  ///< from 0 to 1; may be empty
  Messages warnings;
  Attachments attachments;  ///< what was found besides an input, or in place of one

  /// These name the file. `fail` throws Error.
  [[noreturn]] void fail(const std::string& cause, Remedies remedies = {}) const;
  [[noreturn]] void fail(std::int64_t line, const std::string& cause, Remedies remedies = {}) const;
  void warn(const std::string& message, Remedies remedies = {});

  /// Also throws Cancelled, if asked to stop.
  void progress(double share) const;

  std::string fileName() const;
};

}  // namespace ks::app
