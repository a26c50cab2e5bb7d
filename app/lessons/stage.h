#pragma once

#include "app/session/replay.h"
#include "app/storage/workspace.h"
#include "gpu/jobs/request.h"
#include "ui/common/figure.h"

namespace ks::app {

/// A part of the window that a figure can show, and a lesson can point at.
struct Panel {
  QString name;  ///< its heading in lower case, with hyphens: "prototypes". Also "window", "page" and "lab".
  QString title;
  QWidget* widget;
};

struct FigureOrder {
  QString panel = "window";
  ui::FigureFormat format = ui::FigureFormat::Png;
  ui::FigureStyle style;
  /// What a PNG file carries; see figure_cargo.h. The last two have the input and the results. RepeatableData
  /// leaves out the measurements of live runs that the panel does not show, so that the same picture gives
  /// the same file; those runs are made again when it is opened.
  enum class Cargo { Nothing, Settings, Data, RepeatableData } cargo = Cargo::Settings;
};

/// A key of the view, on a page whose one result has a course of its own. It is the share that has been
/// played.
inline constexpr const char* kPlayed = "played";

/// The window, as a lesson works it. It shows whatever is started in its session or replayed there.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  virtual Session& session() = 0;
  virtual RunRecorder& recorder() = 0;
  virtual Replay& replay() = 0;
  virtual const DeviceList* devices() const = 0;  ///< null until the probe has answered

  /// Turns to the workbench of a request for its own run, and shows its input and settings
  /// without running it. With a new input, the workbench's results go.
  virtual void prepare(const Request& request) = 0;

  /// Cheap: it shares the inputs and the pictures. Throws nothing.
  virtual Workspace capture() const = 0;

  /// Ends the run in hand. A take that is to be run `again` is started.
  virtual void restore(const Workspace& workspace) = 0;

  /// How the workbench in sight is looked at. Keys that do not apply are missing.
  ///
  ///     view       a name of --view                    lab       a name of --lab, or "closed"
  ///     expanded   whether the lab has the window      kernel    the one selected in the lab
  ///     timeline   [from, to]: the milliseconds of the lab's timeline in view, or [] for all
  ///     controls   {id: the chosen item's text, or whether it is on}: the pickers and switches of the views
  ///
  /// Each workbench adds keys of its own; see Controller::readView.
  virtual QJsonObject view() const = 0;

  /// Changes only the keys given. Throws UsageError for a name or a value that does not apply, and lists
  /// those that do.
  virtual void setView(const QJsonObject& changes) = 0;

  /// Pins the workbench's latest run in the lab's comparison.
  virtual void pin() = 0;

  /// Those in sight. `find` also knows every control in sight by its id, and throws UsageError with a list.
  virtual std::vector<Panel> panels() = 0;
  virtual QWidget& find(const QString& name) = 0;

  /// Calls `then` from the event loop, once the views have caught up with the run. Not if `owner` has gone.
  virtual void whenSettled(QObject* owner, const std::function<void()>& then) = 0;

  /// One line on the input, the parameters, the seed and the device. It holds no measured time.
  virtual QString caption() const = 0;

  /// The bytes of its file. Throws UsageError or Error.
  virtual QByteArray figure(const FigureOrder& order) = 0;
  virtual QImage draw(const QString& panel, const ui::FigureStyle& style) = 0;
};

}  // namespace ks::app
