#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QWidget>
#include <span>
#include <vector>

#include "gpu/runtime/parameter.h"

namespace ks::ui {

/// A field for each parameter, made from its description. An empty field takes the default.
class ParameterForm : public QWidget {
  Q_OBJECT

 public:
  static constexpr int kRowPitch = 26;

  ParameterForm();

  /// A scroll area for `content`, which holds this form. It ends between two rows, and not in the middle of
  /// one.
  QWidget* scrolledIn(QWidget* content);

  /// Fields that are no longer shown keep their text for when they return.
  void showOnly(std::span<const Parameter* const> parameters);

  /// Makes it, if there is none yet.
  QWidget* fieldFor(const Parameter& parameter);

  /// Under the fields so far.
  void addRemark(QWidget* remark);

  /// Typing in either of two shown text fields empties the other.
  void makeExclusive(const Parameter& one, const Parameter& other);

  /// Those of the fields shown. Throws UsageError for one that is not valid.
  Values values() const;
  void setValues(const Values& values);

  /// Empty fields say what the engine chose for them. Those that `resolved` lacks say only "auto" again.
  void showDefaults(const Values& resolved);

 Q_SIGNALS:
  void submitted();  ///< Enter was pressed
  void chosen();     ///< by the user, in one of the pickers

 private:
  QComboBox* addPicker(const Parameter& parameter);
  QLineEdit* makeTextField(const Parameter& parameter);

  QFormLayout* layout_;
  std::vector<std::pair<const Parameter*, QWidget*>> fields_;
  std::vector<const Parameter*> shown_;
};

}  // namespace ks::ui
