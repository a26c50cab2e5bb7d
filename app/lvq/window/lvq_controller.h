#pragma once

#include "app/session/runner.h"
#include "app/shell/controller.h"
#include "ui/lvq/lvq_page.h"

namespace ks::app {

/// Besides showing training runs, it paces them, times the ladder with their models, and shows models that
/// come from files.
class LvqController final : public QObject, public Controller {
  Q_OBJECT

 public:
  explicit LvqController(Runner& runner);

  ui::LvqPage* page() const override { return page_; }
  void setShown(bool shown) override;
  bool setView(std::string_view name) override;
  int timingsShare() const override { return page_->view() == ui::LvqView::Kernels ? 36 : 0; }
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

  /// While a command has the worker, nothing is started from here. Nor while a lesson or a recording has.
  void setWatchingCommand(bool watching);
  void setGuided(bool guided);

  /// Takes the place of the data and its run, which ends.
  void showModel(const QString& name, const ui::LvqPage::ModelPointer& model);

  /// Only if their model is the one from a file that is on screen.
  void showAnswers(const ui::LvqPage::AnswersPointer& answers);

 Q_SIGNALS:
  void changed();  ///< the view, the pace or the model

 private:
  /// What the worker is doing for this workbench.
  enum class Job { None, Training, Ladder, Classifying };

  Values values() const override { return page_->recipes().form().values(); }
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
  Job job_ = Job::None;
  QString modelName_;
  QTimer ladderSoon_;         ///< an empty ladder that is looked at fills itself, once the worker is free
  bool ladderAsked_ = false;  ///< for the model on screen
  bool shown_ = false;
  bool watchingCommand_ = false;
  bool guided_ = false;
};

}  // namespace ks::app
