#pragma once

#include <QJsonObject>
#include <array>

#include "app/session/take.h"

namespace ks::app {

inline constexpr const char* kWorkspaceSuffix = "kswork";
inline constexpr const char* kWorkspaceKey =
    "kernelscope-workspace";  ///< of the text that a PNG file carries

/// All that one workbench shows. Any part may be missing.
struct BenchState {
  std::optional<Request> request;   ///< its input, and what Run would do with it
  std::optional<Request> settings;  ///< in place of `request`, with a null input: that of a figure
  TakePointer run;
  TakePointer pinned;  ///< in the lab's comparison
  TakePointer ladder;
  TakePointer race;
  TakePointer sweep;

  std::shared_ptr<const KnownTour> reference;  ///< a tour of the request's cities
  std::shared_ptr<const Outline> outline;
  std::shared_ptr<const lvq::Model> model;  ///< from a file, in place of a request
  std::string modelName;
  std::optional<filter::BankSpec> bank;  ///< also without any audio

  QJsonObject view;  ///< see Stage::view
};

struct Workspace {
  Workbench shown = Workbench::Tour;
  std::array<BenchState, std::variant_size_v<Input>> benches;
  QJsonObject layout;  ///< the window's own: its size, its theme, its splitters
  Origins origins;

  BenchState& bench(Workbench workbench) { return benches[static_cast<int>(workbench)]; }
  const BenchState& bench(Workbench workbench) const { return benches[static_cast<int>(workbench)]; }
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
