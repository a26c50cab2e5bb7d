#include "ui/lvq/recipe_panel.h"

#include <cmath>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

QComboBox* pickerOf(const QString& name, std::span<const lvq::Choice> choices) {
  QComboBox* picker = makePicker(name);
  picker->setFixedHeight(ParameterForm::kRowPitch - 3);
  picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  for (const lvq::Choice& choice : choices) {
    picker->addItem(text(choice.title));
    picker->setItemData(picker->count() - 1, tooltip(text(choice.summary)), Qt::ToolTipRole);
  }
  return picker;
}

QLayout* labelled(QComboBox* picker) {
  constexpr int kLabelWidth = 60;
  QLabel* label = makeLabel(picker->accessibleName(), "muted");
  label->setFixedWidth(kLabelWidth);
  auto* row = new QHBoxLayout;
  row->addWidget(label);
  row->addWidget(picker, 1);
  return row;
}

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

RecipePanel::RecipePanel()
    : algorithm_(pickerOf("Algorithm", lvq::algorithms())),
      start_(pickerOf("Start", lvq::starts())),
      scale_(pickerOf("Scale", lvq::scales())),
      summary_(makeLabel("", "muted")) {
  summary_->setWordWrap(true);
  form_->showOnly(lvq::allParameters());  // the fields keep this order whichever algorithm comes first

  auto* content = new QWidget;
  auto* rows = new QVBoxLayout(content);
  rows->setContentsMargins(0, 0, 2, 0);
  rows->setSpacing(3);
  rows->addLayout(labelled(algorithm_));
  rows->addSpacing(2);
  rows->addWidget(summary_);
  rows->addSpacing(4);
  rows->addLayout(labelled(start_));
  rows->addLayout(labelled(scale_));
  rows->addSpacing(6);
  rows->addWidget(form_);
  rows->addStretch();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(form_->scrolledIn(content));

  for (QComboBox* picker : {algorithm_, start_, scale_}) {
    connect(picker, &QComboBox::activated, this, [this] {
      if (recipe() == shown_) return;
      showRecipe();
      Q_EMIT chosen();
    });
  }
  showRecipe();
}

lvq::Recipe RecipePanel::recipe() const {
  return {static_cast<lvq::Algorithm>(algorithm_->currentIndex()),
          static_cast<lvq::Start>(start_->currentIndex()), static_cast<lvq::Scale>(scale_->currentIndex())};
}

void RecipePanel::setRecipe(const lvq::Recipe& recipe) {
  algorithm_->setCurrentIndex(static_cast<int>(recipe.algorithm));
  start_->setCurrentIndex(static_cast<int>(recipe.start));
  scale_->setCurrentIndex(static_cast<int>(recipe.scale));
  if (recipe != shown_) showRecipe();
}

void RecipePanel::showRecipe() {
  shown_ = recipe();
  summary_->setText(text(lvq::describe(shown_.algorithm).summary));
  form_->showOnly(lvq::parametersOf(shown_.algorithm));
  for (const auto& [picker, purpose] :
       {std::pair(algorithm_, "The rule that moves the prototypes."),
        std::pair(start_, "Where the prototypes are before training."),
        std::pair(scale_, "How the features are made comparable before distances are taken.")})
    picker->setToolTip(tooltip(purpose) + picker->currentData(Qt::ToolTipRole).toString());
  forgetPlan();
}

void RecipePanel::showPlan(const lvq::Plan& plan, const lvq::Recipe& asked, const Values& given) {
  if (asked != shown_) return;
  const double heldOut =
      plan.heldOut ? std::round(100.0 * plan.testRows / (plan.trainRows + plan.testRows)) : 0;
  Values resolved = valuesOf(plan, heldOut / 100);
  std::erase_if(resolved, [&](const auto& entry) {
    return given.contains(entry.first) || (plan.subset && entry.first == lvq::kHoldout.name);
  });
  form_->showDefaults(resolved);
  if (asked.scale == lvq::Scale::Auto)
    scale_->setItemText(0,
                        "Auto: " + text(lvq::scales()[static_cast<int>(plan.recipe.scale)].title).toLower());
}

void RecipePanel::clearHeldOut() {
  form_->findChild<QLineEdit*>(text(lvq::kHoldout.name))->clear();
}

void RecipePanel::forgetPlan() {
  form_->showDefaults({});
  scale_->setItemText(0, text(lvq::scales().front().title));
}

}  // namespace ks::ui
