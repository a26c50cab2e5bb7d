#pragma once

#include <QDate>

#include "app/io/reading.h"
#include "app/session/take.h"

namespace ks::app {

inline constexpr const char* kRecordingSuffix = "ksrec";

struct Recording {
  std::string name;  ///< of its file
  QDate date;
  std::vector<RunRecordPointer> takes;  ///< at least one; each has a location, and the file's ceilings
  Origins origins;                      ///< of the built-in samples among their inputs
};

/// Goes by the file's first bytes, and is false for one that cannot be read.
bool isRecordingFile(const QString& path);

/// A file that was cut short is read as far as it goes, with a warning. The path may be a Qt resource. Throws
/// Error or Cancelled.
Recording readRecording(Reading& reading);

/// Writes runs to a file as they happen, so that what has been written outlives a crash. It packs and writes
/// on a thread of its own, and keeps only as many pictures and single timings as a compact file has room for.
class RecordingWriter {
 public:
  /// Throws Error if the file cannot be written. A file that is already there is replaced only by `finish`.
  explicit RecordingWriter(const QString& path);
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;
  ~RecordingWriter();

  /// `origin` is that of the request's input, and may be null.
  void begin(const Request& request, const Origin* origin);
  void add(const TimedUpdate& moment);
  void end(const Outcome& outcome);
  void addCeilings(const std::vector<lab::Ceilings>& ceilings);

  /// Waits for the thread. Throws Error if anything could not be written, or if no run was recorded. Returns
  /// the names of the user's own inputs that the file contains.
  std::vector<std::string> finish();

 private:
  class Thread;
  std::unique_ptr<Thread> thread_;
};

/// What to tell the user of a recording that contains those inputs; empty if there are none.
std::string contentsRemark(const QString& path, std::span<const std::string> inputs);

}  // namespace ks::app
