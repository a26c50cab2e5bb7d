#pragma once

#include "app/lvq/window/lvq_controller.h"
#include "app/shell/opener.h"
#include "ui/common/banner.h"

namespace ks::app {

/// The LVQ workbench's files: other ways to read the data, models in and out, and answers out. A file is read
/// and classified on a thread of its own, so that training goes on meanwhile.
class LvqFiles : public QObject {
  Q_OBJECT

 public:
  using Remedies = std::vector<ui::Banner::Remedy>;

  LvqFiles(QWidget* window, Ledger& ledger, LvqController& classifiers, Opener& opener);

  /// A table is to be read as labelled vectors. Any other source is returned as it is.
  static LoadRequest asVectors(LoadRequest source);

  /// The ways past a failure to read `source`.
  Remedies remediesFor(const LoadRequest& source, const Findings& findings);

  Runner& runner() { return runner_; }
  double progress() const { return log_.progress.share; }

 Q_SIGNALS:
  void changed();  ///< the workbench's note, or the progress

  /// Why something was not done, or with no text that it is being tried.
  void reported(const QString& why, const ks::app::LvqFiles::Remedies& remedies);

 private:
  void connectActions();
  void setSource(const LoadRequest& source);
  void chooseTest();
  void chooseLabel(const LoadRequest& source, const QStringList& titles);
  void saveModel();
  void askToClassify();
  void classify(const LoadRequest& source, const QString& outPath, const DeviceChoice& device);
  void finish(const Outcome& outcome);
  void report(const RunLog& log);

  /// Reports the Error that `work` throws. Returns whether there was none.
  bool attempt(const std::function<void()>& work);

  QWidget* window_;
  LvqController& classifiers_;
  Opener& opener_;
  LoadRequest source_;       ///< of the data on screen; without a path for a sample
  bool testChosen_ = false;  ///< and not yet loaded

  LoadRequest unseen_;  ///< the file that is being classified, with its model
  QString answersPath_;
  DeviceChoice answersDevice_;
  RunLog log_;
  Runner runner_;
};

}  // namespace ks::app
