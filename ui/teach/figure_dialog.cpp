#include "ui/teach/figure_dialog.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/widgets.h"
#include "ui/teach/figure_preview.h"

namespace ks::ui {
namespace {

constexpr int kLeastPixels = 64;
constexpr double kMostPreviewPixels = 2100;

struct Format {
  const char* name;
  const char* title;
  const char* help;
};

constexpr std::array<Format, 3> kStills{
    {{kFigureSuffixes[0], "PNG", "Pixels, at exactly this size"},
     {kFigureSuffixes[1], "SVG", "Vectors and real text, for web pages and drawing programs"},
     {kFigureSuffixes[2], "PDF", "Vectors and real text, for papers and slides"}}};
constexpr std::array<Format, 3> kMoving{{{"mp4", "MP4", "A video, for slides"},
                                         {"gif", "GIF", "A looping picture in 256 colours, for web pages"},
                                         {"frames", "PNG frames", "A numbered picture for each frame"}}};
constexpr int kFrames = 2;

template <class Control>
Control* named(Control* control, const QString& id, const QString& name, const QString& help) {
  control->setObjectName(id);
  control->setAccessibleName(name);
  control->setToolTip(tooltip(help));
  return control;
}

template <class Field, class Number>
Field* ranged(Field* field, Number least, Number most, Number value, const QString& suffix) {
  field->setLocale(QLocale::c());
  field->setRange(least, most);
  field->setValue(value);
  field->setSuffix(suffix);
  field->setButtonSymbols(QAbstractSpinBox::NoButtons);
  field->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
  return field;
}

QHBoxLayout* rowOf(QWidget* first, const QString& between, QWidget* second) {
  auto* row = new QHBoxLayout;
  row->addWidget(first, 1);
  row->addWidget(makeLabel(between, "muted"));
  row->addWidget(second, 1);
  return row;
}

}  // namespace

FigureDialog::FigureDialog(QWidget* parent, Purpose purpose,
                           const std::vector<std::pair<QString, QString>>& panels, const Choice& start,
                           bool hasFfmpeg, std::function<QImage(const Choice&)> preview)
    : QDialog(parent),
      purpose_(purpose),
      start_(start),
      draw_(std::move(preview)),
      preview_(new FigurePreview),
      summary_(makeLabel("", "muted")),
      panel_(named(makePicker("Panel"), "figurePanel", "Panel",
                   "What is pictured: the window, or one panel of it")),
      preset_(named(makePicker("Preset"), "figurePreset", "Preset", "A size, and type that suits it")),
      formats_(new QButtonGroup(this)) {
  setObjectName("figureDialog");
  setWindowTitle(purpose == Purpose::Figure ? "Export Figure" : "Export Animation");
  summary_->setObjectName("figureSummary");
  due_.setSingleShot(true);
  due_.setInterval(150);
  connect(&due_, &QTimer::timeout, this, &FigureDialog::showPreview);

  for (const auto& [name, title] : panels) panel_->addItem(title, name);
  panel_->setCurrentIndex(std::max(0, panel_->findData(start.panel)));
  panel_->setMaxVisibleItems(20);
  connect(panel_, &QComboBox::currentIndexChanged, this, &FigureDialog::changed);

  auto* side = new QWidget;
  side->setFixedWidth(330);
  auto* form = new QFormLayout(side);
  form->setContentsMargins({});
  form->setSpacing(10);
  form->addRow("&Panel", panel_);
  addSize(*form);
  addFormats(*form, hasFfmpeg);
  if (purpose == Purpose::Animation) addPace(*form);
  addCaption(*form);

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(16, 16, 16, 14);
  grid->setHorizontalSpacing(16);
  grid->setVerticalSpacing(12);
  grid->addWidget(preview_, 0, 0);
  grid->addWidget(side, 0, 1);
  grid->addWidget(summary_, 1, 0);
  grid->addLayout(makeButtons(), 1, 1);
  grid->setColumnStretch(0, 1);
  resize(1060, 500);
  applyPreset();
}

void FigureDialog::addSize(QFormLayout& form) {
  for (const FigurePreset& preset : kFigurePresets) preset_->addItem(preset.title, preset.name);
  preset_->addItem("Custom", "custom");
  const int custom = preset_->count() - 1;
  const int asked = preset_->findData(start_.preset);
  const bool sized = !start_.style.size.isEmpty();
  preset_->setCurrentIndex(asked >= 0 ? asked : (sized ? custom : 0));

  const QSize size = sized ? start_.style.size : kFigurePresets.front().size;
  width_ = named(ranged(new QSpinBox, kLeastPixels, kMostFigurePixels, size.width(), " px"), "figureWidth",
                 "Width", "The width of the whole figure. The panel is laid out anew to fill it.");
  height_ = named(ranged(new QSpinBox, kLeastPixels, kMostFigurePixels, size.height(), " px"), "figureHeight",
                  "Height", "The height of the whole figure, with its caption");
  scale_ = named(ranged(new QDoubleSpinBox, 0.25, 16.0, start_.style.scale, "×"), "figureScale", "Type scale",
                 "How large type and lines are, against the screen's. A crowded panel gets less.");
  scale_->setSingleStep(0.25);
  form.addRow("P&reset", preset_);
  form.addRow("Size", rowOf(width_, "×", height_));
  form.addRow("&Type scale", scale_);

  const auto edited = [this, custom] {
    preset_->setCurrentIndex(custom);
    changed();
  };
  connect(width_, &QSpinBox::valueChanged, this, edited);
  connect(height_, &QSpinBox::valueChanged, this, edited);
  connect(scale_, &QDoubleSpinBox::valueChanged, this, edited);
  connect(preset_, &QComboBox::currentIndexChanged, this, &FigureDialog::applyPreset);
}

void FigureDialog::addFormats(QFormLayout& form, bool hasFfmpeg) {
  const bool moving = purpose_ == Purpose::Animation;
  const QString why = "MP4 and GIF need ffmpeg, which is not installed.";
  auto* row = new QHBoxLayout;
  row->setSpacing(4);
  int chosen = moving ? 0 : static_cast<int>(start_.format);
  for (int index = 0; const Format& format : moving ? kMoving : kStills) {
    const bool usable = !moving || hasFfmpeg || index == kFrames;
    auto* button =
        named(new QToolButton, QString("format.") + format.name, format.title, usable ? format.help : why);
    button->setText(format.title);
    button->setProperty("role", "segment");
    button->setCheckable(true);
    button->setEnabled(usable);
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    if (moving && start_.animationFormat == format.name) chosen = index;
    formats_->addButton(button, index++);
    row->addWidget(button);
  }
  formats_->button(moving && !hasFfmpeg ? kFrames : chosen)->setChecked(true);
  form.addRow("Format", row);
  if (moving && !hasFfmpeg) form.addRow(makeLabel(why, "muted"));
  connect(formats_, &QButtonGroup::idToggled, this, &FigureDialog::showSummary);
}

void FigureDialog::addPace(QFormLayout& form) {
  seconds_ = named(ranged(new QDoubleSpinBox, 0.5, 600.0, start_.seconds, " s"), "animationSeconds", "Length",
                   "How long the animation lasts. The whole run is stretched or squeezed to fit.");
  seconds_->setDecimals(1);
  rate_ = named(ranged(new QSpinBox, 1, 60, start_.framesPerSecond, " frames/s"), "animationRate",
                "Frame rate", "More frames move more smoothly, and take longer to draw");
  form.addRow("Length", rowOf(seconds_, "at", rate_));
  connect(seconds_, &QDoubleSpinBox::valueChanged, this, &FigureDialog::showSummary);
  connect(rate_, &QSpinBox::valueChanged, this, &FigureDialog::showSummary);
}

void FigureDialog::addCaption(QFormLayout& form) {
  captioned_ = named(new QCheckBox("C&aption"), "figureCaptioned", "Caption",
                     "Write the input, parameters, seed and device under the picture");
  captioned_->setChecked(start_.captioned);
  captioned_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  caption_ = named(new QPlainTextEdit(start_.style.caption), "figureCaption", "Caption text",
                   "The words under the picture, as plain text");
  caption_->setTabChangesFocus(true);
  caption_->setEnabled(start_.captioned);
  form.addRow(captioned_);
  form.addRow(caption_);
  connect(captioned_, &QCheckBox::toggled, caption_, &QWidget::setEnabled);
  connect(captioned_, &QCheckBox::toggled, this, &FigureDialog::changed);
  connect(caption_, &QPlainTextEdit::textChanged, this, &FigureDialog::changed);
  if (purpose_ != Purpose::Figure) return;

  const auto addBox = [&form](const QString& words, const char* id, const QString& help, bool ticked) {
    QCheckBox* box = named(new QCheckBox(words), id, words, help);
    box->setChecked(ticked);
    form.addRow(box);
    return box;
  };
  settings_ = addBox("PNG carries the settings and the view", "figureSettings",
                     "Dropping the picture on the window then brings them back.", start_.withSettings);
  data_ = addBox("PNG also carries your data", "figureData",
                 "The whole input and the results. Whoever gets the picture can open them.", start_.withData);
  connect(settings_, &QCheckBox::toggled, this, &FigureDialog::showSummary);
}

QLayout* FigureDialog::makeButtons() {
  auto* row = new QHBoxLayout;
  row->setSpacing(kGap);
  const auto add = [&](const QString& title, const QString& name, const QString& help) {
    auto* button = named(new QPushButton(title), "figure" + name, name, help);
    button->setAutoDefault(false);
    row->addWidget(button);
    return button;
  };
  if (purpose_ == Purpose::Figure)
    connect(add("&Copy", "Copy", "Put the figure on the clipboard"), &QPushButton::clicked, this,
            &FigureDialog::copyWanted);
  row->addStretch();
  connect(add("Cancel", "Cancel", "Close without saving"), &QPushButton::clicked, this, &QDialog::reject);
  QPushButton* save = add("&Save…", "Save", "Choose where to write it");
  save->setDefault(true);
  connect(save, &QPushButton::clicked, this, &QDialog::accept);
  return row;
}

void FigureDialog::applyPreset() {
  if (const auto index = static_cast<std::size_t>(preset_->currentIndex()); index < kFigurePresets.size()) {
    const std::array quiet{QSignalBlocker(width_), QSignalBlocker(height_), QSignalBlocker(scale_)};
    width_->setValue(kFigurePresets[index].size.width());
    height_->setValue(kFigurePresets[index].size.height());
    scale_->setValue(kFigurePresets[index].scale);
  }
  changed();
}

FigureDialog::Choice FigureDialog::choice() const {
  Choice choice = start_;
  choice.panel = panel_->currentData().toString();
  choice.preset = preset_->currentData().toString();
  choice.captioned = captioned_->isChecked();
  choice.style = {.size = {width_->value(), height_->value()},
                  .scale = scale_->value(),
                  .caption = choice.captioned ? caption_->toPlainText().trimmed() : QString()};
  if (purpose_ == Purpose::Figure) {
    choice.format = static_cast<FigureFormat>(formats_->checkedId());
    choice.withSettings = settings_->isChecked();
    choice.withData = choice.withSettings && data_->isChecked();
  } else {
    choice.animationFormat = kMoving.at(formats_->checkedId()).name;
    choice.seconds = seconds_->value();
    choice.framesPerSecond = rate_->value();
  }
  return choice;
}

void FigureDialog::done(int result) {
  due_.stop();
  QDialog::done(result);
}

void FigureDialog::changed() {
  showSummary();
  due_.start();
}

void FigureDialog::showSummary() {
  const Choice now = choice();
  const QString size = QString("%1 × %2 pixels").arg(now.style.size.width()).arg(now.style.size.height());
  if (purpose_ == Purpose::Animation) {
    summary_->setText(
        QString("%1 frames of %2").arg(formatCount(std::round(now.seconds * now.framesPerSecond)), size));
    return;
  }
  const bool pixels = now.format == FigureFormat::Png;
  settings_->setEnabled(pixels);
  data_->setEnabled(pixels && now.withSettings);
  summary_->setText(pixels ? size : "Vectors and real text, sharp at any size");
}

void FigureDialog::showPreview() {
  Choice shown = choice();
  const double shrink = std::min(1.0, kMostPreviewPixels / std::max(width_->value(), height_->value()));
  shown.style.size = (shown.style.size * shrink).expandedTo({1, 1});
  shown.style.scale *= shrink;
  preview_->setPicture(draw_(shown));
}

}  // namespace ks::ui
