#pragma once

#include <QWidget>

#include "app/session/run_log.h"
#include "app/session/runner.h"
#include "app/tour/window/tour_files.h"

class QMimeData;

namespace ks::app {

/// Takes a file, a sample or pasted rows through the loader, and asks the user whatever has to be asked on
/// the way: which columns to read, and what is to become of unsaved edits.
class Opener : public QObject {
  Q_OBJECT

 public:
  Opener(QWidget* window, Runner& loader, TourController& tours, TourFiles& files);

  /// Without `settings`, the input is to be run as the controls are set.
  void open(LoadRequest source, const std::optional<Settings>& settings = {});

  /// A file, or the text of a table, from the clipboard or a drag.
  static std::optional<LoadRequest> sourceIn(const QMimeData* data);

  /// Whether the cities on screen came from a table, whose columns `chooseColumns` then offers again.
  bool hasTable() const { return table_.has_value(); }
  void chooseColumns();

  /// What was asked for last, here or by a command: the source of whatever the signals report.
  const LoadRequest& source() const { return source_; }
  double progress() const { return load_.progress.share; }

 Q_SIGNALS:
  void progressed();
  void failed(const QString& why, const ks::app::Findings& findings);

  /// `ours` is false for the command line's load, which it runs itself.
  void loaded(const ks::app::Input& input, const std::vector<std::string>& warnings, bool ours,
              const std::optional<ks::Settings>& settings);
  void overlaid(const std::vector<std::string>& warnings);
  void bankOpened(const ks::filter::BankSpec& bank, const std::vector<std::string>& warnings);
  void modelOpened(const std::shared_ptr<const ks::lvq::Model>& model,
                   const std::vector<std::string>& warnings);

 private:
  struct Opening {
    RunId id = 0;
    LoadRequest source;
    std::optional<Settings> settings;
    std::shared_ptr<const ColumnPreview> preview;
  };

  void finish(const Outcome& outcome);
  void ask(const Opening& opening);

  QWidget* window_;
  Runner& loader_;
  TourController& tours_;
  TourFiles& files_;
  LoadRequest source_;
  Opening opening_;
  std::optional<Opening> table_;
  RunLog load_;
};

}  // namespace ks::app
