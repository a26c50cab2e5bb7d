#pragma once

#include <QComboBox>
#include <QLabel>

#include "gpu/lvq/recipe.h"
#include "ui/common/parameter_form.h"

namespace ks::ui {

/// The algorithm, its start, its scaling and its parameters.
class RecipePanel : public QWidget {
  Q_OBJECT

 public:
  RecipePanel();

  Values choices() const;  ///< of the pickers alone, which cannot be mistyped
  void setValues(const Values& values);
  ParameterForm& form() const { return *form_; }

  /// Shows what a run has made of the choices that were left to it. `given` is what it was told.
  void showPlan(const lvq::Plan& plan, const Values& given);
  void forgetPlan();
  void clearHeldOut();

 Q_SIGNALS:
  void chosen();  ///< by the user, in one of the pickers

 private:
  QComboBox& picker(const Parameter& choice) const;
  void showChoices();

  QLabel* summary_;
  ParameterForm* form_ = new ParameterForm;
  Values shown_;
};

}  // namespace ks::ui
