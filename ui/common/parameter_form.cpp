#include "ui/common/parameter_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QScrollArea>
#include <QScrollBar>
#include <QStyle>
#include <algorithm>

#include "gpu/runtime/error.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

std::optional<double> valueOf(const Parameter& parameter, const QWidget& field) {
  const auto* picker = qobject_cast<const QComboBox*>(&field);
  if (const auto* box = qobject_cast<const QCheckBox*>(&field); box != nullptr || picker != nullptr) {
    const double value = picker != nullptr ? picker->currentIndex() : static_cast<int>(box->isChecked());
    return value == parameter.fallback ? std::nullopt : std::optional(value);
  }
  const QString typed = qobject_cast<const QLineEdit*>(&field)->text().trimmed();
  if (typed.isEmpty() || typed == "auto") return std::nullopt;
  return parameter.parse(typed.toStdString());
}

void markValidity(const Parameter& parameter, QLineEdit& field) {
  bool invalid = false;
  try {
    valueOf(parameter, field);
  } catch (const UsageError&) {
    invalid = true;
  }
  field.setProperty("invalid", invalid);
  field.style()->polish(&field);
}

class FormScroller : public QScrollArea {
 public:
  explicit FormScroller(ParameterForm* form) : form_(form) {
    form->installEventFilter(this);
    verticalScrollBar()->setSingleStep(ParameterForm::kRowPitch);
  }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    if (watched == form_ && (event->type() == QEvent::Move || event->type() == QEvent::Resize)) trim();
    return QScrollArea::eventFilter(watched, event);
  }

  bool event(QEvent* event) override {
    if (event->type() == QEvent::Resize) trim();
    return QScrollArea::event(event);
  }

 private:
  void trim() {
    int rest = 0;
    for (const QWidget* row : form_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
      const int shown = contentsRect().height() - form_->y() - row->y();
      const bool cut = !row->isHidden() && shown > 0 && shown < row->height();
      if (cut && row->height() <= ParameterForm::kRowPitch) rest = std::max(rest, shown);
    }
    if (rest != viewportMargins().bottom()) setViewportMargins(0, 0, 0, rest);
  }

  ParameterForm* form_;
};

}  // namespace

ParameterForm::ParameterForm() : layout_(new QFormLayout(this)) {
  layout_->setContentsMargins(0, 0, 0, 0);
  layout_->setHorizontalSpacing(kGap);
  layout_->setVerticalSpacing(3);
}

QWidget* ParameterForm::scrolledIn(QWidget* content) {
  auto* scroll = new FormScroller(this);
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return scroll;
}

QLineEdit* ParameterForm::makeTextField(const Parameter& parameter) {
  auto* field = new QLineEdit;
  field->setPlaceholderText(text(parameter.fallbackText()));
  field->setAlignment(Qt::AlignRight);
  field->setAcceptDrops(false);  // a dropped file is for the window
  connect(field, &QLineEdit::textChanged, field, [&parameter, field] { markValidity(parameter, *field); });
  connect(field, &QLineEdit::returnPressed, this, &ParameterForm::submitted);
  return field;
}

// Its names are longer than numbers, so it does not keep to their column.
QComboBox* ParameterForm::addPicker(const Parameter& parameter) {
  constexpr int kLabelWidth = 60;
  QComboBox* picker = makePicker(text(parameter.label));
  picker->setFixedHeight(kRowPitch - layout_->verticalSpacing());
  picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  for (const Choice& choice : parameter.choices) {
    picker->addItem(text(choice.title));
    picker->setItemData(picker->count() - 1, tooltip(text(choice.summary)), Qt::ToolTipRole);
  }
  const auto explain = [picker, &parameter] {
    picker->setToolTip(tooltip(text(parameter.help)) + picker->currentData(Qt::ToolTipRole).toString());
  };
  explain();
  connect(picker, &QComboBox::currentIndexChanged, picker, explain);
  connect(picker, &QComboBox::activated, this, &ParameterForm::chosen);

  QLabel* label = makeLabel(text(parameter.label), "muted");
  label->setFixedWidth(kLabelWidth);
  auto* row = new QHBoxLayout(new QWidget);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(label);
  row->addWidget(picker, 1);
  layout_->addRow(row->parentWidget());
  fields_.emplace_back(&parameter, picker);
  return picker;
}

void ParameterForm::addRemark(QWidget* remark) {
  layout_->addRow(remark);
}

QWidget* ParameterForm::fieldFor(const Parameter& parameter) {
  for (const auto& [known, field] : fields_) {
    if (known == &parameter) return field;
  }
  if (parameter.isChoice()) return addPicker(parameter);
  const bool isSwitch = parameter.type == Parameter::Type::Switch;
  const QString unit = parameter.unit.empty() ? "" : " (" + text(parameter.unit) + ")";
  const QString range = isSwitch ? "\nTicked is 1." : "\nTakes " + text(parameter.rangeText()) + ".";
  const QString help = tooltip(text(parameter.help) + range);
  QLabel* label = makeLabel(text(parameter.label) + unit, "muted");
  QWidget* field = isSwitch ? static_cast<QWidget*>(new QCheckBox) : makeTextField(parameter);
  if (auto* box = qobject_cast<QCheckBox*>(field)) box->setChecked(parameter.fallback == 1);
  field->setObjectName(text(parameter.name));
  field->setAccessibleName(text(parameter.label));
  field->setFixedHeight(kRowPitch - layout_->verticalSpacing());
  field->setToolTip(help);
  label->setToolTip(help);
  layout_->addRow(label, field);
  fields_.emplace_back(&parameter, field);
  return field;
}

void ParameterForm::showOnly(std::span<const Parameter* const> parameters) {
  shown_.assign(parameters.begin(), parameters.end());
  for (const Parameter* parameter : parameters) fieldFor(*parameter);
  for (const auto& [parameter, field] : fields_) {
    layout_->setRowVisible(parameter->isChoice() ? field->parentWidget() : field,
                           std::ranges::count(shown_, parameter) > 0);
  }
}

void ParameterForm::makeExclusive(const Parameter& one, const Parameter& other) {
  auto* first = qobject_cast<QLineEdit*>(fieldFor(one));
  auto* second = qobject_cast<QLineEdit*>(fieldFor(other));
  connect(first, &QLineEdit::textEdited, second, &QLineEdit::clear);
  connect(second, &QLineEdit::textEdited, first, &QLineEdit::clear);
}

Values ParameterForm::values() const {
  Values values;
  for (const auto& [parameter, field] : fields_) {
    if (std::find(shown_.begin(), shown_.end(), parameter) == shown_.end()) continue;
    if (const auto value = valueOf(*parameter, *field)) values.emplace(parameter->name, *value);
  }
  return values;
}

void ParameterForm::setValues(const Values& values) {
  for (const Parameter* parameter : shown_) {
    const auto found = values.find(parameter->name);
    QWidget* field = fieldFor(*parameter);
    if (auto* box = qobject_cast<QCheckBox*>(field)) {
      box->setChecked(parameter->in(values) == 1);
    } else if (auto* picker = qobject_cast<QComboBox*>(field)) {
      picker->setCurrentIndex(parameter->chosenIn(values));
    } else {
      qobject_cast<QLineEdit*>(field)->setText(found == values.end() ? "" : formatExact(found->second));
    }
  }
}

void ParameterForm::showDefaults(const Values& resolved) {
  for (const auto& [parameter, field] : fields_) {
    auto* line = qobject_cast<QLineEdit*>(field);
    if (line == nullptr || parameter->fallback) continue;
    const auto found = resolved.find(parameter->name);
    const int digits = parameter->type == Parameter::Type::Whole ? 10 : 3;
    line->setPlaceholderText(
        text(parameter->fallbackText()) +
        (found == resolved.end() ? "" : ": " + QString::number(found->second, 'g', digits)));
  }
}

}  // namespace ks::ui
