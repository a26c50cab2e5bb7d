#pragma once

#include <QString>
#include <functional>
#include <optional>
#include <stop_token>

#include "app/io/attachments.h"
#include "gpu/runtime/error.h"

namespace ks::app {

/// How the user says that a table is written. What is left empty is found out.
struct TableOptions {
  std::string encoding;
  std::string sheet;  ///< of a spreadsheet, or the layer of a map: its name, or its position from 1
  char separator = 0;
  char decimal = 0;
  std::optional<bool> header;
  std::vector<int> skippedLines;  ///< from 1, in order
};

/// One reading of one file: how a reader reports on it, and how it is stopped.
struct Reading {
  QString path;
  std::stop_token stop;
  std::function<void(double)> onProgress;  ///< from 0 to 1; may be empty
  Messages warnings;
  Attachments attachments;  ///< what was found besides an input, or in place of one
  TableOptions table;
  std::vector<std::string> understood;  ///< clauses for the line that says how the file was read

  /// These name the file. `fail` throws Error.
  [[noreturn]] void fail(const std::string& cause, Remedies remedies = {}) const;
  [[noreturn]] void fail(std::int64_t line, const std::string& cause, Remedies remedies = {}) const;
  void warn(const std::string& message, Remedies remedies = {});

  /// Also throws Cancelled, if asked to stop.
  void progress(double share) const;

  std::string fileName() const;
};

/// What `find` returns, or nothing if it throws Error.
template <class Find>
auto unlessItFails(const Find& find) -> std::optional<decltype(find())> {
  try {
    return find();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace ks::app
