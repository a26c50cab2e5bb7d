#pragma once

#include <QWidget>

#include "gpu/warps/exercise.h"
#include "ui/warps/detail_panel.h"
#include "ui/warps/kernel_editor.h"
#include "ui/warps/warps_actions.h"

class QComboBox;
class QLabel;

namespace ks::ui {

class KnobPanel;

/// The page's left half: the starters, the task, the editor with its sliders, and the details under it.
class SourcePanel : public QWidget {
  Q_OBJECT

 public:
  static constexpr int kToolHeight = 28;

  SourcePanel(std::span<const warps::Task> tasks, std::span<const warps::Starter> starters,
              const WarpsActions& actions);

  /// `exercise` is that of its result. If that is empty, the task stays as it is.
  void showKernel(const warps::Kernel& kernel, std::string_view exercise);
  const warps::Task& task() const { return task_; }

  /// Turns to the PTX, and keeps it in sight even in a low window.
  void setPtxWanted(bool wanted);
  bool ptxWanted() const { return ptxWanted_; }

  KernelEditor& editor() const { return *editor_; }
  DetailPanel& details() const { return *details_; }

 Q_SIGNALS:
  void starterChosen(const QString& name);
  void knobMoved();  ///< after the editor's `edited`

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* makeTools(const WarpsActions& actions);
  QWidget* makeBrief();
  void choose(std::string_view starter);
  void showKnobs();
  void showPickers();
  void shareHeight();

  std::span<const warps::Task> tasks_;
  std::span<const warps::Starter> starters_;
  warps::Task task_ = tasks_.front();
  std::shared_ptr<const warps::ExerciseFile> ownExercise_;  ///< a teacher's
  std::string name_;

  QComboBox* exercise_;
  QComboBox* starter_;
  QWidget* brief_ = nullptr;
  QLabel* taskText_;
  QLabel* signature_;
  KernelEditor* editor_ = new KernelEditor;
  KnobPanel* knobs_;
  DetailPanel* details_ = new DetailPanel;
  bool ptxWanted_ = false;
};

}  // namespace ks::ui
