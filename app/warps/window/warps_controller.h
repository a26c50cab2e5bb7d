#pragma once

#include "app/shell/controller.h"
#include "app/warps/pieces.h"
#include "app/warps/window/kernel_files.h"
#include "app/warps/window/kernel_looks.h"
#include "app/warps/window/live_compiler.h"
#include "app/warps/window/rivals.h"

namespace ks::app {

/// Each edit that has been compiled, well or not, becomes the input and is run on the model; only running the
/// same input again takes it to a card. Any other new input takes the place of the source in the editor.
class WarpsController final : public Controller {
 public:
  explicit WarpsController(const ControllerContext& context);

  ui::WarpsPage* page() const override { return page_; }
  WorkbenchFiles& files() override { return files_; }
  MenuActions makeMenus() override;
  void setShown(bool shown) override;
  QStringList viewKeys() const override { return KernelLooks::keys(); }
  void readView(QJsonObject& view) const override { looks_.read(view); }
  void applyView(const QString& key, const QJsonValue& value) override { looks_.apply(key, value); }
  bool viewNeedsResult() const override { return true; }
  void zoom(Zoom zoom) override;
  int timingsShare(bool /*cramped*/) const override { return 0; }
  void setCompact(bool /*compact*/) override {}  // the page goes by its height
  bool busy() const override;
  bool showDevices(ui::ControlBar& bar) const override;
  QString place() const override;
  bool timed() const override { return false; }  // the page has the time that matters
  void prepare(const Request& request) override;
  void showSettings(const Request& /*request*/) override {}
  void capture(BenchState& state) const override;
  void restore(const BenchState& state) override;
  Request requestWith(const Input& input, const Settings& settings) const override;
  bool adopt(const Request& request) override;

  /// Compiles and runs what is in the editor.
  void runEdits(bool typing = false);

  /// Has the editor catch up with a new input now.
  void showSource();

 private:
  int viewIndex() const override { return static_cast<int>(page_->view()); }
  void showView(int index) override { page_->setView(static_cast<ui::WarpsView>(index)); }
  void showInput() override;
  void clearRun() override {}
  void showUpdate(const Update& update) override;
  void showEnd() override;

  std::shared_ptr<const warps::Kernel> kernel() const { return input().as<warps::Kernel>(); }
  void run(const std::shared_ptr<const warps::Kernel>& kernel);
  void openStarter(const QString& name);
  void openText(const QString& name, const QString& source);
  void useOwnData(bool wanted);
  void showOwnData();
  void forgetResults();

  QWidget* window_;
  Runner& runner_;
  Opener& opener_;
  ui::WarpsPage* page_;  ///< the window takes it over
  LoadedInputs loaded_;
  std::shared_ptr<const warps::Piece> piece_;
  std::shared_ptr<const warps::ExerciseFile> exercise_;
  bool hasCard_ = false;
  bool sourceDue_ = false;  ///< a workspace may pass through other kernels on its way back to the editor's
  bool runDue_ = false;
  bool ownEdit_ = false;  ///< while the run of one is being started
  bool fresh_ = false;    ///< the results on the page are of another document
  LiveCompiler compiler_;
  Rivals rivals_;
  KernelLooks looks_;
  KernelFiles files_;
};

}  // namespace ks::app
