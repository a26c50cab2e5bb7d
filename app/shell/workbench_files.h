#pragma once

#include <QObject>

#include "app/session/load_request.h"
#include "app/session/runner.h"
#include "app/session/take.h"
#include "app/storage/workspace.h"
#include "ui/common/banner.h"

namespace ks::app {

using Buttons = ui::Banner::Buttons;

/// Whether one of the remedies is to change that setting.
inline bool concerns(const Remedies& remedies, std::string_view setting) {
  return std::ranges::count(remedies, setting, &Remedy::setting) > 0;
}

/// The button that opens a table's preview.
inline constexpr const char* kCheckTheReading = "Check the reading…";

/// A load that has ended, well or not.
struct Opening {
  LoadRequest source;
  std::optional<Settings> settings;  ///< to run it with; none for those of the controls
  bool ours = false;                 ///< false for the command line's load, which it runs itself
  Loaded loaded;
  Message failure;
};

/// How files come into one workbench of the window, and leave it. Dialogs return at once.
class WorkbenchFiles : public QObject {
 public:
  using Sequel = std::function<void()>;

  /// Work on a file that goes on beside the run.
  struct Chore {
    Runner* runner;
    QString stage;
    double share;
  };

  /// Whether a file that may serve several workbenches is for this one, while it is in sight.
  virtual bool wants(const QString& /*path*/) const { return false; }

  /// Returns whether it has shown the load's attachments in place of an input.
  virtual bool attach(const Opening& /*opening*/) { return false; }

  /// A new input is about to be shown.
  virtual void accept(const Opening& /*opening*/) {}

  /// For a load that has failed in any workbench, and for remedies that concern the input on screen.
  virtual Buttons buttonsFor(const Opening& /*failed*/) { return {}; }
  virtual Buttons buttonsFor(const Remedies& /*remedies*/) { return {}; }

  /// What the user has made and not saved, or null. It is the same for as long as that is.
  virtual Shared unsavedEdits(bool /*inLesson*/) { return {}; }

  /// Whether a new input would cost edits. If so, `protectEdits` calls `then` only once the user has saved or
  /// discarded them.
  virtual bool wouldLoseEdits() const { return false; }
  virtual void protectEdits(const Sequel& then) { then(); }

  /// A workspace has been saved or opened. One that is `recovered` has no file of the user's.
  virtual void saved(const BenchState& /*state*/) {}
  virtual void restored(bool /*recovered*/, const Origins& /*origins*/) {}

  virtual void enableActions() {}
  virtual std::optional<Chore> chore() { return std::nullopt; }
};

}  // namespace ks::app
