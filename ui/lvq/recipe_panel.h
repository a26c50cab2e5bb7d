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

  lvq::Recipe recipe() const;
  void setRecipe(const lvq::Recipe& recipe);
  ParameterForm& form() const { return *form_; }

  /// Shows what a run has made of the choices that were left to it. `asked` and `given` are what it was told.
  void showPlan(const lvq::Plan& plan, const lvq::Recipe& asked, const Values& given);
  void forgetPlan();
  void clearHeldOut();

 Q_SIGNALS:
  void chosen();  ///< by the user, in one of the pickers

 private:
  void showRecipe();

  QComboBox* algorithm_;
  QComboBox* start_;
  QComboBox* scale_;
  QLabel* summary_;
  ParameterForm* form_ = new ParameterForm;
  lvq::Recipe shown_;
};

}  // namespace ks::ui
