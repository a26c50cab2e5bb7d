#include "ui/lvq/recipe_panel.h"

#include <cmath>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

Values valuesOf(const lvq::Plan& plan, double heldOutShare) {
  Values values;
  for (const auto& [parameter, value] :
       std::initializer_list<std::pair<const Parameter*, double>>{{&lvq::kPrototypes, plan.prototypes},
                                                                  {&lvq::kEpochs, plan.epochs},
                                                                  {&lvq::kRate, plan.rate},
                                                                  {&lvq::kBatch, plan.batch},
                                                                  {&lvq::kSteepness, plan.steepness},
                                                                  {&lvq::kRank, plan.rank},
                                                                  {&lvq::kWindow, plan.window},
                                                                  {&lvq::kHoldout, heldOutShare}})
    values.emplace(parameter->name, value);
  return values;
}

}  // namespace

RecipePanel::RecipePanel() : summary_(makeLabel("", "muted")) {
  summary_->setWordWrap(true);
  summary_->setContentsMargins(0, 2, 0, 4);
  picker(lvq::kAlgorithm);
  form_->addRemark(summary_);
  form_->showOnly(lvq::allParameters());  // the fields keep this order whichever algorithm comes first

  auto* content = new QWidget;
  auto* rows = new QVBoxLayout(content);
  rows->setContentsMargins(0, 0, 2, 0);
  rows->addWidget(form_);
  rows->addStretch();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(form_->scrolledIn(content));

  connect(form_, &ParameterForm::chosen, this, [this] {
    if (choices() == shown_) return;
    showChoices();
    Q_EMIT chosen();
  });
  showChoices();
}

QComboBox& RecipePanel::picker(const Parameter& choice) const {
  return *qobject_cast<QComboBox*>(form_->fieldFor(choice));
}

Values RecipePanel::choices() const {
  Values values;
  for (const Parameter* parameter : lvq::allParameters()) {
    if (parameter->isChoice()) parameter->set(values, picker(*parameter).currentIndex());
  }
  return values;
}

void RecipePanel::setValues(const Values& values) {
  form_->setValues(values);
  if (choices() == shown_) return;
  showChoices();
  form_->setValues(values);  // another algorithm has other fields
}

void RecipePanel::showChoices() {
  shown_ = choices();
  const lvq::Algorithm algorithm = lvq::recipeIn(shown_).algorithm;
  summary_->setText(text(lvq::describe(algorithm).summary));
  form_->showOnly(lvq::parametersOf(algorithm));
  forgetPlan();
}

void RecipePanel::showPlan(const lvq::Plan& plan, const Values& given) {
  const lvq::Recipe asked = lvq::recipeIn(given);
  if (asked != lvq::recipeIn(shown_)) return;
  const double heldOut =
      plan.heldOut ? std::round(100.0 * plan.testRows / (plan.trainRows + plan.testRows)) : 0;
  Values resolved = valuesOf(plan, heldOut / 100);
  std::erase_if(resolved, [&](const auto& entry) {
    return given.contains(entry.first) || (plan.subset && entry.first == lvq::kHoldout.name);
  });
  form_->showDefaults(resolved);
  if (asked.scale == lvq::Scale::Auto)
    picker(lvq::kScale)
        .setItemText(0, "Auto: " + text(lvq::scales()[static_cast<int>(plan.recipe.scale)].title).toLower());
}

void RecipePanel::clearHeldOut() {
  form_->findChild<QLineEdit*>(text(lvq::kHoldout.name))->clear();
}

void RecipePanel::forgetPlan() {
  form_->showDefaults({});
  picker(lvq::kScale).setItemText(0, text(lvq::scales().front().title));
}

}  // namespace ks::ui
