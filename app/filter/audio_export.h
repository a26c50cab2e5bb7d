#pragma once

#include <QStringList>

#include "app/filter/formats/audio_format.h"
#include "app/session/run_log.h"
#include "gpu/jobs/filter_jobs.h"

namespace ks::app {

/// The files that an export goes to.
struct AudioTarget {
  QString path;            ///< each band goes to a `bandPath` of it
  AudioFormat format;      ///< see AudioFormat::of
  QStringList inputPaths;  ///< the signal's file, and any other that must not be replaced
  bool ofSample = false;   ///< the signal is a built-in one
};

/// `mix`, with a sink that writes those files. None is replaced before all are complete. The result is then a
/// list of WrittenAudio, and there is a warning for each that clipped.
ExportRequest intoFiles(ExportRequest mix, const AudioTarget& target);

/// Empty unless the log is that of a finished export.
std::vector<WrittenAudio> writtenBy(const RunLog& log);

}  // namespace ks::app
