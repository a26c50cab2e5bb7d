#include "app/filter/window/export_dialog.h"

#include <QFormLayout>
#include <QHideEvent>
#include <QStyledItemDelegate>

#include "app/io/paths.h"
#include "app/io/wording.h"
#include "app/shell/file_dialogs.h"
#include "ui/common/format.h"

namespace ks::app {

ExportDialog::ExportDialog(QWidget* window, Engines& engines) : QDialog(window), runner_(engines) {
  setObjectName("exportDialog");
  setWindowTitle("Export Audio");
  arrange();
  connect(container_, &QComboBox::currentIndexChanged, this, &ExportDialog::showFormat);
  connect(depth_, &QComboBox::currentIndexChanged, this, &ExportDialog::showFormat);
  connect(start_, &QPushButton::clicked, this, &ExportDialog::askWhere);
  connect(close_, &QPushButton::clicked, this, [this] { runner_.active() ? runner_.stop() : reject(); });
  connect(this, &QDialog::finished, &runner_, &Runner::stop);
  connect(lower_, &QPushButton::clicked, this, [this] {
    gain_->setValue(gain_->value() + safeGainDb());
    request_.outputGainDb = gain_->value();
    start();
  });
  connect(onCpu_, &QPushButton::clicked, this, [this] {
    mix_.settings = request_.settings = {.device = {DeviceChoice::Kind::Cpu}, .values = mix_.settings.values};
    start();
  });
  connect(here_, &QPushButton::clicked, this, [this] {
    mix_.settings = request_.settings = {.values = mix_.settings.values};
    start();
  });
  connect(&runner_, &Runner::updated, this, [this](const Update& update) {
    log_.add(update);
    progress_->setValue(static_cast<int>(log_.progress.share * progress_->maximum()));
  });
  connect(&runner_, &Runner::finished, this, &ExportDialog::report);
  connect(&FilesInUse::of(window), &FilesInUse::refused, this, &ExportDialog::showState);
  showFormat();
}

void ExportDialog::offer(ExportRequest mix, const QString& selection, const QString& stem) {
  mix_ = std::move(mix);
  stem_ = stem;
  part_->clear();
  part_->addItem("The whole recording");
  if (mix_.range) part_->addItem("The selection, " + selection);
  part_->setCurrentIndex(part_->count() - 1);
  log_ = {};
  showState("");
  open();
}

void ExportDialog::hideEvent(QHideEvent* event) {
  if (!event->spontaneous()) mix_ = request_ = {};  // or they would keep the recording in memory
}

QComboBox* ExportDialog::makePicker(const char* id, const QStringList& items) {
  auto* picker = new QComboBox;
  picker->setObjectName(id);
  picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
  picker->addItems(items);
  return picker;
}

void ExportDialog::arrange() {
  dither_->setObjectName("exportDither");
  dither_->setChecked(true);
  depth_->setCurrentIndex(kInt24);
  gain_->setObjectName("exportGain");
  ui::styleDecibelField(*gain_, -200, 60, " dB");
  gain_->setDecimals(2);
  gain_->setAlignment(Qt::AlignLeft);
  what_->setToolTip("One file with the bands summed at their gains, or a file for each band.");
  part_->setToolTip("The filters see the audio around a selection too, so its ends are exact.");
  container_->setToolTip("FLAC is smaller and loses nothing, but holds only whole-number samples.");
  depth_->setToolTip("Whole-number samples clip at full scale; floating-point ones do not.");
  dither_->setToolTip("Adds faint noise, so that rounding leaves no distortion.");
  gain_->setToolTip("On top of the bands' gains. Lower it if the file clips.");
  auto* form = new QFormLayout(form_);
  form->setContentsMargins(0, 0, 0, 0);
  form->setSpacing(ui::kGap);
  const std::initializer_list<std::pair<const char*, QWidget*>> rows{
      {"Write", what_},    {"Part", part_}, {"Format", container_},
      {"Samples", depth_}, {"", dither_},   {"Output gain", gain_}};
  for (const auto& [title, field] : rows) {
    if (*title != 0) field->setAccessibleName(title);
    QLabel* label = ui::makeLabel(title, "muted");
    for (QWidget* part : {static_cast<QWidget*>(label), field}) part->setFixedHeight(28);
    form->addRow(label, field);
  }

  progress_->setObjectName("exportProgress");
  progress_->setRange(0, 1000);
  progress_->setTextVisible(false);
  progress_->setFixedHeight(6);
  report_->setObjectName("exportReport");
  report_->setWordWrap(true);
  report_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  report_->setFixedWidth(440);
  start_->setObjectName("startExport");
  close_->setObjectName("closeExport");
  lower_->setObjectName("exportLower");
  onCpu_->setObjectName("exportOnCpu");
  onCpu_->setText(kGoOnWithCpu);
  here_->setObjectName("exportHere");
  start_->setDefault(true);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(lower_);
  buttons->addWidget(onCpu_);
  buttons->addWidget(here_);
  buttons->addStretch();
  buttons->addWidget(close_);
  buttons->addWidget(start_);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(16, 14, 16, 14);
  layout->setSpacing(10);
  layout->setSizeConstraint(QLayout::SetFixedSize);
  layout->addStrut(report_->width());
  for (QWidget* widget : std::initializer_list<QWidget*>{form_, progress_, report_})
    layout->addWidget(widget);
  layout->addLayout(buttons);
}

bool ExportDialog::flac() const {
  return container_->currentIndex() == 1;
}

void ExportDialog::showFormat() {
  if (flac() && depth_->count() > kFloat)
    depth_->removeItem(kFloat);  // which moves a choice of it to 24 bits
  if (!flac() && depth_->count() == kFloat) depth_->addItem("32-bit float");
  dither_->setEnabled(depth_->currentIndex() != kFloat);
}

void ExportDialog::showState(const QString& report) {
  const bool running = runner_.active();
  form_->setEnabled(!running);
  start_->setEnabled(!running);
  close_->setText(running ? "Cancel" : "Close");
  progress_->setVisible(running);
  report_->setText(report);
  report_->setHidden(report.isEmpty());
  lower_->setText(QString("Again, %1 dB lower").arg(-safeGainDb(), 0, 'f', 2));
  lower_->setVisible(safeGainDb() < 0);
  onCpu_->hide();
  here_->hide();
}

double ExportDialog::safeGainDb() const {
  double gain = 0;
  for (const WrittenAudio& file : writtenBy(log_)) gain = std::min(gain, file.clipping.safeGainDb);
  return gain;
}

void ExportDialog::askWhere() {
  const bool eachBand = what_->currentIndex() == 1;
  askForOutput(this, eachBand ? "Export Bands: Each Adds Its Number to This Name" : "Export the Mix",
               Output::Audio, {{container_->currentText() + " audio", flac() ? ".flac" : ".wav"}},
               stem_ + (eachBand ? "-band" : "-mix"), [this, eachBand](const QString& path) {
                 request_ = mix_;
                 target_ = {.path = path, .inputPaths = FilesInUse::of(this).paths()};
                 request_.eachBand = eachBand;
                 request_.outputGainDb = gain_->value();
                 if (part_->currentIndex() == 0) request_.range.reset();
                 log_ = {};
                 try {
                   target_.format = AudioFormat::of(
                       path, static_cast<AudioFormat::Depth>(depth_->currentIndex()), dither_->isChecked());
                 } catch (const Error& error) {
                   return showState(ui::text(error.what()));
                 }
                 eachBand ? protectBandFiles() : start();
               });
}

/// The file dialog has asked about the name itself, but knows nothing of those that are made from it.
void ExportDialog::protectBandFiles() {
  const QFileInfo place(target_.path);
  QStringList taken = filesIn(place.path());
  taken.removeIf([&place](const QString& name) { return !isBandPath(place.fileName(), name); });
  if (taken.isEmpty()) return start();
  askToReplace(
      this,
      QString("There are band files of this name already, such as “%1”. Replace them?").arg(taken.front()),
      [this] { start(); });
}

void ExportDialog::start(bool afterLoss) {
  afterLoss_ = afterLoss;
  log_ = {};
  progress_->setValue(0);
  runner_.start(intoFiles(request_, target_));
  showState("");
}

void ExportDialog::report(const Outcome& outcome) {
  constexpr int kMostWarnings = 4;
  if (outcome.lost == Outcome::Loss::Card && !afterLoss_ && isVisible()) return start(true);
  if (outcome.kind == Outcome::Kind::Failed) {
    showState("Nothing was written: " + ui::text(outcome.message));
    here_->setVisible(outcome.lost == Outcome::Loss::Link);
    return onCpu_->setVisible(outcome.cardFailed() && here_->isHidden());
  }
  const std::vector<WrittenAudio> written = writtenBy(log_);
  if (written.empty()) return showState("Cancelled. No file was written or changed.");

  const WrittenAudio& first = written.front();
  const QString name = QFileInfo(first.path).fileName();
  double peak = 0;
  for (const WrittenAudio& file : written) peak = std::max(peak, file.clipping.peak);
  QStringList lines{
      QString("Wrote %1: %2, %3.")
          .arg(written.size() == 1 ? name : QString::number(written.size()) + " files, from " + name,
               ui::text(first.format.text()),
               ui::formatClock(static_cast<double>(first.frames) / first.sampleRate, 2))};
  if (safeGainDb() == 0)
    lines.append("Nothing clipped: the peak is " + ui::formatDecibels(filter::powerToDb(peak * peak)) +
                 " dBFS.");
  if (afterLoss_) lines.append("The card was lost, so the export started again in a fresh engine.");
  for (const std::string& warning : log_.warnings) lines.append(ui::text(warning));
  if (const qsizetype more = lines.size() - 1 - kMostWarnings; more > 1)
    lines = lines.first(1 + kMostWarnings) << QString("There are %1 more such warnings.").arg(more);
  showState(lines.join('\n'));
}

}  // namespace ks::app
