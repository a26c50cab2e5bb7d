#pragma once

#include <QImage>

#include "app/io/reading.h"
#include "app/io/table_preview.h"
#include "app/session/load_request.h"
#include "app/session/run_rules.h"
#include "gpu/runtime/sample.h"

namespace ks::app {

/// The start of a file, by which the workbenches tell whether it is theirs.
struct FileHead {
  bool folder = false;
  QByteArray start;
  QByteArray unpacked;  ///< the same, unless it is gzip
  std::string text;     ///< up to 2 MiB of whole lines; empty if it is no text
};

/// How a workbench gets its inputs.
class InputReader {
 public:
  /// The strongest wins, and of equal ones the first workbench's.
  enum class Claim { None, Fallback, Plausible, Likely, ByName, Certain };

  /// For a file dialog.
  struct FileFilter {
    const char* title;
    const char* patterns;
  };

  InputReader() = default;
  InputReader(const InputReader&) = delete;
  InputReader& operator=(const InputReader&) = delete;
  virtual ~InputReader() = default;

  const char* optionsTitle = "";  ///< in the help
  std::vector<const InputOption*> options;
  std::vector<FileFilter> fileFilters;
  bool readsTables = false;  ///< a table may serve several workbenches, and options then decide

  std::vector<const InputOption*> allOptions() const;  ///< its own, and those of any table

  /// What a table's column can be, as a preview offers it. The first is for a column that has no role there.
  std::vector<const char*> columnRoles;

  /// Sets the options under which the table is read as `wanted` shows it, in which the user has `changed` a
  /// column or none. Throws UsageError if those roles do not go together.
  virtual void takeRoles(LoadRequest& /*request*/, TablePreview& /*wanted*/,
                         std::optional<std::size_t> /*changed*/) const {}

  /// The first is the default. One that has to be installed may be known without being listed.
  virtual std::span<const SampleInfo> samples() const = 0;
  virtual bool knowsSample(std::string_view name) const;
  std::string_view sampleOf(const LoadRequest& request) const;

  virtual Claim claim(const Reading& reading, const FileHead& head) const = 0;

  /// Returns whether the file is something that needs no input, such as a bank. It is then among the
  /// reading's attachments.
  virtual bool readAttachment(const LoadRequest& /*request*/, Reading& /*reading*/) const { return false; }

  /// Null if the file was only an attachment. Throws UsageError, Error or Cancelled.
  virtual Input read(const LoadRequest& request, Reading& reading) const = 0;

  /// `path`, and the files that are read along with it.
  virtual QStringList filesReadWith(const QString& path) const { return {path}; }

  virtual std::string nameOf(const Input& input) const = 0;
  virtual QString describe(const Input& input) const = 0;  ///< its name and its size, for a caption

  /// An input as plain numbers, for another workbench to work on.
  struct Numbers {
    std::vector<float> values;  ///< row after row
    int columns = 1;
  };

  /// Of a large input, about `most` of them. Throws Error.
  virtual Numbers numbersOf(const Input& /*input*/, int /*most*/) const { return {}; }

  /// For the start page. Any thread may call it. Throws Error or Cancelled.
  virtual QImage thumbnail(const std::string& sample, const std::stop_token& stop) const = 0;
};

/// Which workbench a file is for, going by its content.
const Workbench* identify(const Reading& reading);

/// Throws UsageError if there is no such sample.
const Workbench* workbenchOfSample(std::string_view name);

/// Does what a LoadRequest's job does, on this thread.
void load(const LoadRequest& request, Reading& reading, Loaded& loaded);

}  // namespace ks::app
