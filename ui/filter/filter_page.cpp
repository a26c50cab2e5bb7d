#include "ui/filter/filter_page.h"

#include "ui/common/format.h"
#include "ui/filter/response_plot.h"

namespace ks::ui {
namespace {

enum Figure { kLevel, kTime, kSpeed, kDifference };

QWidget* stack(QWidget* table, QWidget* footnote) {
  auto* both = new QWidget;
  auto* layout = new QVBoxLayout(both);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  layout->addWidget(table, 1);
  layout->addWidget(footnote);
  return both;
}

QString describeExcerpt(const filter::Overview& overview) {
  if (overview.excerpt.count == overview.frames)
    return "* The double-precision reference runs on the whole signal, which is at most one second.";
  const double start = static_cast<double>(overview.excerpt.first) / overview.bank.sampleRate;
  return QString("* The double-precision reference runs on a one-second excerpt: the loudest, from %1 s.")
      .arg(start, 0, 'f', 2);
}

}  // namespace

FilterPage::FilterPage()
    : headline_(new Headline({"Input level", "Filtering time", "Against real time", "Largest difference"})),
      plot_(new ResponsePlot),
      bands_(new Card("Bands", stack(table_, footnote_))) {
  footnote_->setObjectName("excerptNote");
  connect(table_, &BandTable::bandChosen, plot_, &ResponsePlot::highlight);
  auto* response = new Card("Frequency response", plot_);
  response->setCaption("shaded: the input, by sixths of an octave");

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  layout->addWidget(headline_);
  layout->addWidget(makeSplitter(Qt::Horizontal, {{response, 8}, {bands_, 13}}), 1);
  headline_->setInput("No audio yet", "Open a recording, drop one here, or pick a sample.");
}

void FilterPage::setSignal(const filter::Signal& signal) {
  const int channels = signal.channelCount();
  const QString layout =
      channels == 1 ? "mono" : (channels == 2 ? "stereo" : QString("%1 channels").arg(channels));
  headline_->setInput(text(signal.name), QString("%1 · %2 Hz · %3 · classic bank")
                                             .arg(formatDuration(1e3 * signal.seconds()),
                                                  formatCount(signal.sampleRate), layout));
}

void FilterPage::clearRun() {
  plotted_.reset();
  plot_->setOverview(nullptr);
  table_->setSnapshot(nullptr);
  footnote_->setContent("");
  setDevice("");
  headline_->clearFigures();
}

void FilterPage::setSnapshot(const std::shared_ptr<const filter::Snapshot>& snapshot) {
  const filter::Overview& overview = *snapshot->overview;
  if (std::exchange(plotted_, snapshot->overview) != snapshot->overview) {
    plot_->setOverview(&overview);
    footnote_->setContent(describeExcerpt(overview));
    headline_->setFigure(kLevel, formatDecibels(overview.levelDb) + " dBFS");
  }
  table_->setSnapshot(snapshot);
  if (!snapshot->filtered) return;

  double milliseconds = snapshot->sharedMs;
  std::optional<double> largest;
  for (const filter::BandResult& band : snapshot->bands) {
    milliseconds += band.deviceMs;
    if (band.comparison) largest = std::max(largest.value_or(0), band.comparison->largestDifference);
  }
  const double lengthMs = 1e3 * static_cast<double>(overview.frames) / overview.bank.sampleRate;
  const double speed = lengthMs / milliseconds;
  headline_->setFigure(kTime, formatDuration(milliseconds));
  headline_->setFigure(kSpeed, (speed < 100 ? formatShort(speed) : formatCount(speed)) + "×");
  if (largest) headline_->setFigure(kDifference, formatSmall(*largest));
}

}  // namespace ks::ui
