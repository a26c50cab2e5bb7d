#pragma once

#include "app/lvq/window/lvq_files.h"
#include "app/session/runner.h"
#include "app/shell/controller.h"
#include "gpu/jobs/lvq_jobs.h"
#include "ui/lvq/lvq_page.h"

namespace ks::app {

/// Besides showing training runs, it paces them, times the ladder with their models, and shows models that
/// come from files.
class LvqController final : public Controller {
 public:
  explicit LvqController(const ControllerContext& context);

  ui::LvqPage* page() const override { return page_; }
  void setShown(bool shown) override;
  WorkbenchFiles& files() override { return files_; }
  MenuActions makeMenus() override;
  std::optional<QString> standIn(const BenchState& state) const override;
  int timingsShare(bool /*cramped*/) const override { return page_->view() == ui::LvqView::Kernels ? 36 : 0; }
  void setCompact(bool compact) override { page_->setCompact(compact); }
  bool wantsAllCores() const override { return onErrand() || !page_->pace().epochsPerSecond(); }
  bool busy() const override;
  bool isEmpty() const override { return !hasInput() && !page_->model(); }
  Request requestWith(const Input& input, const Settings& settings) const override;
  bool adopt(const Request& request) override;
  void prepare(const Request& request) override;
  void showSettings(const Request& request) override;
  void capture(BenchState& state) const override;
  void restore(const BenchState& state) override;

  void setGuided(bool guided) override;

  /// Takes the place of the data and its run, which ends.
  void showModel(const QString& name, const ui::LvqPage::ModelPointer& model);

  /// Only if their model is the one from a file that is on screen.
  void showAnswers(const ui::LvqPage::AnswersPointer& answers);

 private:
  /// What the worker is doing for this workbench.
  enum class Task { None, Training, Ladder, Classifying };

  Values values() const override { return page_->recipes().form().values(); }
  Values choices() const override { return page_->recipes().choices(); }
  int viewIndex() const override { return static_cast<int>(page_->view()); }
  void showView(int index) override { page_->setView(static_cast<ui::LvqView>(index)); }
  void showValues(const Values& values) override;
  void showInput() override;
  void clearRun() override;
  void showUpdate(const Update& update) override;
  void showEnd() override;

  void timeLadder();
  bool wantsLadder() const;
  void dropLadder();
  void showState();

  Runner& runner_;
  ui::LvqPage* page_ = new ui::LvqPage;  ///< the window takes it over
  Task task_ = Task::None;
  QString modelName_;
  QTimer ladderSoon_;         ///< an empty ladder that is looked at fills itself, once the worker is free
  bool ladderAsked_ = false;  ///< for the model on screen
  bool shown_ = false;

  bool guided_ = false;
  LvqFiles files_;
};

}  // namespace ks::app
