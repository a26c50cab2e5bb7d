#pragma once

#include <QWidget>
#include <map>
#include <optional>

#include "gpu/lab/ceilings.h"
#include "gpu/lab/kernel.h"
#include "gpu/warps/kernel.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace ks::ui {

class ElidedLabel;
class KernelSheet;
class SourceView;

/// One kernel, copy or CPU stage: its figures, its occupancy, a note on it and its source.
class KernelCard : public QWidget {
  Q_OBJECT

 public:
  KernelCard();

  void setKernels(std::vector<lab::Kernel> kernels);
  void setCeilings(std::vector<lab::Ceilings> ceilings);

  /// A user's kernel, whose launches are timed under that method.
  void setOwnKernel(const std::string& method, const warps::Kernel& kernel);

  /// A choice holds whenever that kernel is among those set, now or later.
  void select(const lab::Kernel& kernel);
  bool select(std::string_view name);  ///< returns whether a kernel of that name has run yet

  /// The chosen kernel, or else the longest on a card, or else the longest. Null if there are none. Valid
  /// until the next `setKernels`.
  const lab::Kernel* current() const;

 Q_SIGNALS:
  void selected(const ks::lab::Kernel& kernel);
  void starterWanted(const QString& sample);  ///< the kernel on show, as one that the user can edit

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void present();
  void fillPicker();
  void presentSource(const lab::Kernel& kernel);
  const QString* ownSourceOf(const lab::Kernel& kernel) const;

  std::vector<lab::Kernel> kernels_;
  std::vector<lab::Ceilings> ceilings_;
  std::optional<lab::Kernel> chosen_;
  std::string chosenName_;
  std::optional<lab::Kernel> shown_;
  std::map<std::pair<std::string, std::string>, QString> ownSources_;  ///< by method and name
  QStringList titles_;                                                 ///< in the picker

  QLabel* empty_;
  QWidget* body_;
  QComboBox* picker_;
  ElidedLabel* caption_;
  KernelSheet* sheet_;
  ElidedLabel* place_;
  QToolButton* starter_;
  QToolButton* team_;
  QToolButton* back_;
  SourceView* source_;
};

}  // namespace ks::ui
