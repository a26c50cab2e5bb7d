#pragma once

#include <QJsonObject>
#include <array>

#include "app/io/reading.h"
#include "app/session/run_rules.h"
#include "app/session/take.h"

namespace ks::app {

inline constexpr const char* kWorkspaceSuffix = "kswork";
inline constexpr const char* kWorkspaceKey =
    "kernelscope-workspace";  ///< of the text that a PNG file carries

/// All that one workbench shows. Any part may be missing.
struct BenchState {
  Request request;   ///< its input, and what Run would do with it
  Request settings;  ///< in place of `request`, with a null input: that of a figure
  std::array<RunRecordPointer, kSlotNames.size()> takes;
  Attachments attachments;
  QJsonObject view;  ///< see Stage::view

  RunRecordPointer& operator[](Slot slot) { return takes.at(static_cast<int>(slot)); }
  const RunRecordPointer& operator[](Slot slot) const { return takes.at(static_cast<int>(slot)); }
};

struct Workspace {
  const Workbench* shown = workbenches().front();
  std::vector<BenchState> benches{workbenches().size()};  ///< in their order
  QJsonObject layout;  ///< the window's own: its size, its theme, its splitters
  Origins origins;
  bool passedRound = false;  ///< it is a figure's; see InputStore

  BenchState& bench(const Workbench* workbench) { return benches[positionOf(workbench)]; }
  const BenchState& bench(const Workbench* workbench) const { return benches[positionOf(workbench)]; }
};

/// Built-in audio and vectors are megabytes long. Generated cities are named only where no result depends on
/// them.
enum class Samples { Whole, ByName, CitiesByNameToo };

/// The JSON of a workspace that is to lie at `path`, from which its files are found. The same workspace gives
/// the same bytes. Any thread may call it. Throws Error.
QByteArray writeWorkspace(const Workspace& workspace, const QString& path, Samples samples);

/// Whether the file is a workspace, or a PNG picture that carries one. False for one that cannot be read.
bool isWorkspaceFile(const QString& path);

/// Also reads the files that it names. One that is missing or has changed costs only the results that
/// depend on it, with a warning. Throws Error or Cancelled.
Workspace readWorkspace(Reading& reading);

}  // namespace ks::app
