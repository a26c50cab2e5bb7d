#pragma once

#include "app/io/reading.h"
#include "app/session/take.h"
#include "app/storage/fields.h"

namespace ks::app {

/// The most audio or vectors, in bytes of memory, that a recording holds in place of a file's name.
inline constexpr double kMostEmbeddedBytes = 32 << 20;

/// The same for a workspace, which does so only for what has no file to go by.
inline constexpr double kMostWholeBytes = 256 << 20;

/// Unwinds the reading of a part of a workspace whose input is gone, or is no longer what it was.
class InputLost : public std::exception {};

/// Decides whether a file holds an input or names it, and finds the inputs that a file names.
class InputStore {
 public:
  enum class Policy { Workspace, WorkspaceNamingSamples, WorkspaceNamingAllSamples, Recording };

  /// `path` is that of the file that is written or read. `reading` is null for writing.
  InputStore(Policy policy, const QString& path, Reading* reading = nullptr);

  Origins origins;                    ///< given for writing, and filled by reading
  std::vector<std::string> embedded;  ///< the names of the user's own inputs that writing has put in the file
  bool skipping = false;              ///< while it is set, inputs are null and are not stored
  bool passedRound = false;  ///< the file is for others, so it gets only as much of an input as a run needs

  /// `input` holds a pointer of the right type, also before it is read. Throws InputLost.
  void store(Fields& f, Fields::Key key, Input& input);

  template <class Value>
  void store(Fields& f, Fields::Key key, std::shared_ptr<const Value>& value) {
    Input input = value;
    store(f, key, input);
    if (f.reading()) value = input.as<Value>();
  }

  /// Whether it was read from a file that has changed since, so that no result applies to it.
  bool changed(const Input& input) const { return std::ranges::count(changed_, input) > 0; }

 private:
  void write(Fields& f, Input input);
  void read(Fields& f, Input& input);
  std::optional<Input> fetch(LoadRequest& source, Reading& reading, const Input& shape,
                             const std::string& digest);
  void warn(const std::string& message, const LoadRequest& source);

  Policy policy_;
  QString folder_;
  Reading* reading_;
  std::vector<Input> changed_;
};

}  // namespace ks::app
