#pragma once

#include <QFrame>

#include "gpu/warps/kernel_version.h"
#include "gpu/warps/model.h"

class QListWidget;
class QPlainTextEdit;
class QStackedWidget;
class QToolButton;

namespace ks::ui {

class BarTable;
class ElidedLabel;
struct TableContent;

/// Under the editor: the PTX of the current line, the errors and faults, or what the kernel has printed. It
/// turns to the last two when they appear.
class DetailPanel : public QFrame {
  Q_OBJECT

 public:
  enum class Tab { Ptx, Problems, Printed };

  DetailPanel();

  /// `run` is the last of the versions that ran. Either may be null.
  void setVersions(const KernelVersion& latest, const KernelVersion& run);
  void setListing(std::vector<warps::PtxLine> listing);  ///< of the run

  /// `line` is in the run's source, and `title` is its number in the editor. Any may be 0.
  void showLine(int line, int title, int ptxLine);

  Tab tab() const { return tab_; }
  void setTab(Tab tab);

 Q_SIGNALS:
  void diagnosticChosen(const ks::warps::Diagnostic& diagnostic);
  void faultChosen(const ks::warps::Fault& fault);
  void tabChanged();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  TableContent ptxTable(const BarTable& table) const;
  void listProblems();
  void chooseProblem(int row);
  void showCaption();

  std::vector<QToolButton*> buttons_;  ///< in the order of Tab
  ElidedLabel* caption_;
  QStackedWidget* stack_;
  BarTable* ptx_;
  QListWidget* problems_;
  QPlainTextEdit* printed_;
  Tab tab_ = Tab::Ptx;

  KernelVersion latest_;
  KernelVersion run_;
  std::vector<warps::PtxLine> listing_;
  std::vector<warps::PtxLine> ofLine_;
  int title_ = 0;
};

}  // namespace ks::ui
