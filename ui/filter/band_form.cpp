#include "ui/filter/band_form.h"

#include <QGridLayout>
#include <QStyledItemDelegate>

#include "gpu/filter/band_title.h"
#include "ui/common/format.h"
#include "ui/common/theme.h"
#include "ui/filter/response_traces.h"

namespace ks::ui {
namespace {

enum Shape { kBandPass, kLowPass, kHighPass };

constexpr int kRowHeight = 24;

/// "1500", "1.5k", "1,5 kHz", or "1,500" as the window itself writes it.
std::optional<double> parseTyped(QString typed) {
  static const QRegularExpression kUnit(R"(\s|(hz|db|taps)\s*$)");
  static const QRegularExpression kGrouped(R"(^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$)");
  typed = typed.toLower().remove(kUnit);
  const bool thousands = typed.endsWith('k');
  if (thousands) typed.chop(1);
  typed.replace(',', !thousands && typed.contains(kGrouped) ? "" : ".");
  bool valid = false;
  const double value = (thousands ? typed + "e3" : typed).toDouble(&valid);
  return valid && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

QString titleOf(const filter::BandSpec& band) {
  if (band.lowHz == 0 && std::isinf(band.highHz)) return "all";
  if (band.lowHz == 0) return "<" + text(filter::nominalHertz(band.highHz));
  if (std::isinf(band.highHz)) return ">" + text(filter::nominalHertz(band.lowHz));
  return text(filter::nominalHertz(std::sqrt(band.lowHz * band.highHz)));
}

/// Leaves alone what the user is still typing.
void fill(QLineEdit& field, const QString& content, const QString& placeholder, bool enabled) {
  if (!field.isModified()) field.setText(content);
  field.setPlaceholderText(placeholder);
  field.setEnabled(enabled);
}

}  // namespace

QComboBox* makePicker(const char* id, const QString& name, const QStringList& items) {
  auto* picker = new QComboBox;
  picker->setObjectName(id);
  picker->setAccessibleName(name);
  picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
  picker->setFixedHeight(kRowHeight);
  picker->addItems(items);
  return picker;
}

BandForm::BandForm(const QList<QAction*>& tools)
    : band_(makePicker("designBand", "Band", {})),
      shape_(makePicker("bandShape", "Shape", {"Band-pass", "Low-pass", "High-pass"})),
      window_(makePicker("bandWindow", "Window", {})),
      low_(makeField("bandLow", "Lower edge", "The lower edge in Hz. A band that ends there follows it.")),
      high_(
          makeField("bandHigh", "Upper edge", "The upper edge in Hz. A band that starts there follows it.")),
      attenuation_(
          makeField("bandAttenuation", "Attenuation",
                    "How far down a Kaiser window puts the side lobes. Other windows have their own.")),
      length_(makeField(
          "bandLength", "Length",
          "An odd number of taps. Left empty, it follows from the edges, the window and the rate.")) {
  for (const filter::WindowInfo& window : filter::windows()) window_->addItem(window.title);
  band_->setToolTip(tooltip("The band that is plotted, and that these fields edit."));
  shape_->setToolTip(
      tooltip("Whether the band has two edges, or lets through all that is below or above one."));
  window_->setToolTip(
      tooltip("How the taps fade towards both ends. A smoother fade leaks less from far frequencies, but "
              "needs more taps for as steep an edge."));
  band_->setMaxVisibleItems(14);
  band_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(band_, &QComboBox::activated, this, &BandForm::bandChosen);
  connect(shape_, &QComboBox::activated, this, &BandForm::changeShape);
  connect(window_, &QComboBox::activated, this, [this](int window) {
    filter::BandSpec band = bands_[chosen_];
    band.window = static_cast<filter::Window>(window);
    Q_EMIT bandEdited(band);
  });
  spread_->setObjectName("bandSpread");
  spread_->setText("Use for all bands");
  spread_->setToolTip(tooltip("Give every band this window, attenuation and length."));
  spread_->setProperty("role", "flat");
  connect(spread_, &QToolButton::clicked, this, &BandForm::spreadWanted);

  auto* top = new QHBoxLayout;
  top->setSpacing(1);
  top->addWidget(band_, 1);
  top->addSpacing(4);
  for (QAction* action : tools) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + "Button");
    button->setProperty("role", "tool");
    button->setFixedSize(kRowHeight, kRowHeight);
    button->setPopupMode(QToolButton::InstantPopup);
    top->addWidget(button);
  }
  verdict_->setObjectName("bandVerdict");
  margin_->setObjectName("bandMargin");
  margin_->setWordWrap(true);
  margin_->setAlignment(Qt::AlignTop);
  margin_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(5);
  layout->addLayout(top);
  layout->addLayout(makeFields());
  layout->addSpacing(2);
  layout->addWidget(verdict_);
  layout->addWidget(margin_, 1);
  setFixedWidth(262);
}

QLineEdit* BandForm::makeField(const char* id, const QString& name, const QString& help) {
  auto* field = new QLineEdit;
  field->setObjectName(id);
  field->setAccessibleName(name);
  field->setToolTip(tooltip(help));
  field->setAlignment(Qt::AlignRight);
  field->setFixedHeight(kRowHeight);
  field->setAcceptDrops(false);  // a dropped file is for the window
  connect(field, &QLineEdit::editingFinished, this, [this, field] { submit(*field); });
  return field;
}

QLayout* BandForm::makeFields() {
  auto* grid = new QGridLayout;
  grid->setSpacing(4);
  const std::array<std::pair<const char*, QWidget*>, 5> rows{{{"Shape", shape_},
                                                              {"Edges (Hz)", low_},
                                                              {"Window", window_},
                                                              {"Attenuation (dB)", attenuation_},
                                                              {"Length (taps)", length_}}};
  for (int row = 0; const auto& [title, field] : rows) {
    grid->addWidget(makeLabel(title, "muted"), row, 0);
    grid->addWidget(field, row++, 1, 1, field == low_ ? 1 : 2);
    if (field == low_) grid->addWidget(high_, row - 1, 2);
  }

  grid->addWidget(spread_, rows.size(), 1, 1, 2, Qt::AlignRight);

  return grid;
}

void BandForm::submit(QLineEdit& field) {
  if (!field.isModified() || bands_.empty()) return;
  field.setModified(false);
  const QString typed = field.text().trimmed();
  const bool automatic = &field == length_ && (typed.isEmpty() || typed == "auto");
  const std::optional<double> value = automatic ? 0 : parseTyped(typed);
  filter::BandSpec band = bands_[chosen_];
  showFields();
  if (!value)
    return Q_EMIT refused(QString("%1: '%2' is not a number.").arg(field.accessibleName(), typed.left(20)));
  if (&field == low_) band.lowHz = *value;
  if (&field == high_) band.highHz = *value;
  if (&field == attenuation_) band.attenuationDb = *value;
  if (&field == length_)
    band.taps = std::abs(*value) < 1e9 && *value == std::trunc(*value) ? static_cast<int>(*value) : -1;
  Q_EMIT bandEdited(band);
}

void BandForm::changeShape(int shape) {
  filter::BandSpec band = bands_[chosen_];
  if (band.lowHz == 0 && std::isinf(band.highHz)) band.highHz = 1000;
  if (band.lowHz == 0)
    band.lowHz = shape == kHighPass ? std::exchange(band.highHz, INFINITY) : band.highHz / 2;
  if (std::isinf(band.highHz)) band.highHz = shape == kLowPass ? band.lowHz : 2 * band.lowHz;
  if (shape == kLowPass) band.lowHz = 0;
  if (shape == kHighPass) band.highHz = INFINITY;
  showFields();
  Q_EMIT bandEdited(band);
}

void BandForm::setBands(const std::vector<filter::BandSpec>& bands, int chosen) {
  if (chosen != chosen_ || bands != bands_) {
    for (QLineEdit* field : {low_, high_, attenuation_, length_}) field->setModified(false);
  }
  bands_ = bands;
  chosen_ = chosen;
  setPicture(picture_);
}

void BandForm::setPicture(std::shared_ptr<const filter::BankPicture> picture) {
  picture_ = std::move(picture);
  showChoices();
  showFields();
  showVerdict();
}

const filter::BandPicture* BandForm::pictured() const {
  return picture_ && chosen_ < std::ssize(picture_->bands) ? picture_->bands[chosen_].get() : nullptr;
}

void BandForm::showChoices() {
  QStringList titles;
  for (const filter::BandSpec& band : bands_) titles << titleOf(band);
  if (bands_.empty() && picture_) {
    for (const auto& band : picture_->bands) titles << text(filter::bandLabel(band->band));
  }
  while (band_->count() > titles.size()) band_->removeItem(band_->count() - 1);
  for (int index = 0; index < titles.size(); ++index) {
    const QString title =
        QString("%1 · %2").arg(index + 1).arg(text(filter::withHertz(titles[index].toStdString())));
    index < band_->count() ? band_->setItemText(index, title) : band_->addItem(title);
  }
  band_->setCurrentIndex(chosen_);
}

void BandForm::showFields() {
  const bool editable = !bands_.empty();
  const filter::BandPicture* made = pictured();
  filter::BandSpec band{0, INFINITY};
  if (editable) {
    band = bands_[chosen_];
  } else if (made != nullptr) {
    band = {made->band.lowHz, made->band.highHz < picture_->sampleRate / 2.0 ? made->band.highHz : INFINITY};
  }
  const auto write = [](double value) { return QString::number(value, 'g', value < 1e5 ? 5 : 6); };
  const bool kaiser = editable && band.window == filter::Window::Kaiser;
  const QString taps = made == nullptr ? "" : formatCount(static_cast<double>(made->band.taps.size()));
  fill(*low_, band.lowHz > 0 ? write(band.lowHz) : "", "–", editable && band.lowHz > 0);
  fill(*high_, std::isfinite(band.highHz) ? write(band.highHz) : "", "–",
       editable && std::isfinite(band.highHz));
  fill(*attenuation_, kaiser ? QString::number(band.attenuationDb, 'f', 1) : "",
       editable ? "the window's own" : "–", kaiser);
  fill(*length_, band.taps > 0 ? QString::number(band.taps) : "", editable ? "automatic: " + taps : taps,
       editable);
  shape_->setCurrentIndex(band.lowHz == 0 ? kLowPass : (std::isinf(band.highHz) ? kHighPass : kBandPass));
  if (!editable && made == nullptr) shape_->setCurrentIndex(-1);
  window_->setPlaceholderText(made == nullptr ? "" : "Imported taps");
  window_->setCurrentIndex(editable ? static_cast<int>(band.window) : -1);
  for (QComboBox* picker : {shape_, window_}) picker->setEnabled(editable);
  spread_->setEnabled(bands_.size() > 1);
}

void BandForm::showVerdict() {
  const filter::BandPicture* made = pictured();
  QColor colour = theme().muted;
  if (made == nullptr) {
    verdict_->setText(picture_ ? "Left out" : "");
    margin_->setText(picture_ ? "This band is above the Nyquist frequency." : "");
  } else if (!made->verdict) {
    verdict_->setText("No class");
    margin_->setText("IEC 61260-1 sets limits only for bands that have a lower edge.");
  } else {
    const filter::Verdict& verdict = *made->verdict;
    const auto within = std::ranges::count_if(picture_->bands, [](const auto& band) {
      return band->verdict && band->verdict->performanceClass == 1;
    });
    QString title = text(verdict.text());
    verdict_->setText(title.replace(0, 1, title[0].toUpper()));
    colour = std::array{theme().rose, theme().green, theme().warm}[verdict.performanceClass];
    QStringList lines{verdict.marginDb >= 0
                          ? QString("Margin %1 dB").arg(formatFixed(verdict.marginDb, 2))
                          : QString("Misses class 1 by %1 dB at %2")
                                .arg(formatFixed(-verdict.marginDb, 2),
                                     text(filter::withHertz(formatHertz(verdict.tightestHz).toStdString())))};
    if (verdict.stopBandDb > filter::kSilenceDb)
      lines << QString("Stop band below %1 dB").arg(formatDecibels(std::ceil(10 * verdict.stopBandDb) / 10));
    if (picture_->twoForms && picture_->form == filter::Form::Equaliser) {
      lines << "Levels come from the analyser form.";
    } else if (picture_->bands.size() > 1) {
      lines << QString("%1 of %2 bands are within class 1").arg(within).arg(picture_->bands.size());
    }
    margin_->setText(lines.join('\n'));
  }
  const QString sheet = QString("QLabel { color: %1; }").arg(colour.name());
  if (std::exchange(verdictSheet_, sheet) != sheet) verdict_->setStyleSheet(sheet);
}

void BandForm::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange)
    QMetaObject::invokeMethod(this, &BandForm::showVerdict, Qt::QueuedConnection);
}

}  // namespace ks::ui
