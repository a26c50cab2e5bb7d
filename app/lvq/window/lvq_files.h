#pragma once

#include "app/shell/opener.h"
#include "ui/common/banner.h"

namespace ks::app {

class LvqController;

/// The LVQ workbench's files: other ways to read the data, models in and out, and answers out. A file is read
/// and classified on a thread of its own, so that training goes on meanwhile.
class LvqFiles final : public WorkbenchFiles {
 public:
  LvqFiles(const ControllerContext& context, LvqController& classifiers);

  bool wants(const QString& path) const override;
  bool attach(const Opening& opening) override;
  void accept(const Opening& opening) override;
  Buttons buttonsFor(const Opening& failed) override;
  Buttons buttonsFor(const Remedies& remedies) override;
  std::optional<Chore> chore() override;

 private:
  void connectActions();
  void setSource(const LoadRequest& source);
  void chooseTest();

  void saveModel();
  void askToClassify();
  void classify(const LoadRequest& source, const QString& outPath, const DeviceChoice& device);
  void finish(const Outcome& outcome);
  void writeAndReport(const RunLog& log);

  QWidget* window_;
  Session& session_;
  LvqController& classifiers_;
  Opener& opener_;
  LoadRequest source_;       ///< of the data on screen; without a path for a sample
  bool testChosen_ = false;  ///< and not yet loaded

  LoadRequest unseen_;  ///< the file that is being classified, with its model
  QString answersPath_;
  DeviceChoice answersDevice_;
  Messages unseenWarnings_;
  RunLog log_;
  bool afterLoss_ = false;  ///< it has started again by itself, after a lost card
  Runner runner_;
};

}  // namespace ks::app
