#include "ui/filter/filter_page.h"

#include <QStyledItemDelegate>

#include "ui/common/controls.h"
#include "ui/common/format.h"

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

QString describeExcerpt(const filter::Snapshot& snapshot) {
  if (!snapshot.filtered) return "* The double-precision reference runs once the levels are known.";
  if (snapshot.excerpt.count == snapshot.overview->frames)
    return "* The double-precision reference runs on the whole signal.";
  const double rate = snapshot.overview->bank.sampleRate;
  return QString("* The double-precision reference runs on an excerpt: the loudest %1, from %2.")
      .arg(formatDuration(1e3 * static_cast<double>(snapshot.excerpt.count) / rate),
           formatClock(static_cast<double>(snapshot.excerpt.first) / rate, 2));
}

}  // namespace

FilterPage::FilterPage(QWidget* design, QList<QAction*> banks)
    : banks_(std::move(banks)),
      headline_(new Headline({"Input level", "Filtering time", "Against real time", "Largest difference"})),
      kernels_(new Card("Bands", stack(table_, footnote_))) {
  footnote_->setObjectName("excerptNote");
  headline_->setInput("No audio yet", "Open a recording, drop one here, or pick a sample.");
  headline_->setNote(
      kLevel,
      "The equivalent continuous level of the whole recording, with the weighting that its letter names.");
  headline_->setNote(kTime,
                     "The sum of the filter kernels, without copies. The Kernels tab has each one's time.");
  headline_->setNote(kDifference, "From the double-precision reference, on an excerpt. Full scale is 1.");

  auto* views = new QWidget;
  views->setLayout(stack_);
  stack_->addWidget(levels_);
  stack_->addWidget(design);
  addTimeView("Band waveforms", waves_, "each scaled to its peak in view; click a label to enlarge its band");
  addTimeView("Band levels over time", map_, "point at a moment for its level");
  stack_->addWidget(kernels_);
  stack_->addWidget(meter_);
  table_->setAccessibleName("Bands");
  describeView(table_, "Up and Down choose a band.");
  for (TimeView* view : std::initializer_list<TimeView*>{waves_, map_, &meter_->curve(), &transport_->wave()})
    describeView(view,
                 "Left and Right pan, + and − zoom, and 0 fits. Ctrl and the arrows move a pointer; Enter "
                 "seeks there, and Shift+Enter begins or ends a selection.");

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(6);
  layout->addWidget(headline_);
  layout->addLayout(makeToolRow());
  layout->addWidget(makeSplitter(Qt::Vertical, {{views, 78}, {transport_, 22}}), 1);

  connect(table_, &BandTable::bandChosen, this, [this](int band) {
    if (band >= 0) levels_->faders().choose(band);
  });
  connect(actions_.selectAll, &QAction::triggered, this, [this] {
    timeline_.select({0, timeline_.frames()});
  });
  connect(actions_.selectNone, &QAction::triggered, this, [this] { timeline_.select({}); });
  connect(actions_.fitSelection, &QAction::triggered, &timeline_, &Timeline::fitSelection);
  const auto showSelection = [this] {
    for (QAction* action : {actions_.selectNone, actions_.fitSelection})
      action->setEnabled(timeline_.selection().has_value());
  };
  connect(&timeline_, &Timeline::selectionChanged, this, showSelection);
  showSelection();
}

// The panels refer to the timeline and the actions, and so must go before those do.
FilterPage::~FilterPage() {
  qDeleteAll(findChildren<QSplitter*>(Qt::FindDirectChildrenOnly));
}

QComboBox* FilterPage::addChoice(const Parameter& parameter, const QActionGroup& values) {
  QComboBox* picker = choices_.emplace_back(new QComboBox);
  picker->setToolTip(tooltip(text(parameter.help)));
  for (const QAction* action : values.actions()) {
    connect(action, &QAction::triggered, this, [this, picker, index = picker->count()] {
      picker->setCurrentIndex(index);
      Q_EMIT chosen();
    });
    picker->addItem(action->text());
  }
  connect(picker, &QComboBox::activated, this, [&values](int index) { values.actions()[index]->trigger(); });
  return picker;
}

QLayout* FilterPage::makeToolRow() {
  tabs_->setObjectName("filterViews");
  tabs_->setAccessibleName("Views");
  tabs_->setProperty("role", "views");
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);
  for (QAction* action : actions_.views->actions()) {
    const auto view = static_cast<FilterView>(tabs_->addTab(action->text()));
    tabs_->setTabToolTip(static_cast<int>(view), action->toolTip());
    connect(action, &QAction::triggered, this, [this, view] { setView(view); });
  }
  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int index) { setView(static_cast<FilterView>(index)); });

  for (const QAction* action : banks_) bank_->addItem(action->iconText());
  bank_->addItems({"Custom…", "From a file…"});
  bank_->setToolTip(
      tooltip("The bands that the sound is split into. Narrower and lower bands need longer filters."));
  bank_->setMaxVisibleItems(bank_->count());
  connect(bank_, &QComboBox::activated, this, &FilterPage::chooseBank);

  channel_->addItem("Auto");
  markViewControl(channel_,
                  "The channel whose levels, waveforms and spectrum are shown. Auto takes all together, "
                  "or in dB SPL the loudest, since sound pressure is never averaged.");
  connect(channel_, &QComboBox::currentIndexChanged, this, &FilterPage::meterChanged);

  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  row->addWidget(tabs_);
  row->addStretch();
  std::vector<std::pair<QComboBox*, QString>> pickers{{bank_, "Bank"}};
  for (int index = 0; const Parameter* parameter : filter::kParameters)
    pickers.emplace_back(addChoice(*parameter, *actions_.choices[index++]), text(parameter->label));
  pickers.emplace_back(channel_, "Channel");
  for (const auto& [picker, name] : pickers) {
    picker->setObjectName(name.toLower());
    picker->setAccessibleName(name);
    picker->setProperty("role", "small");
    picker->setItemDelegate(new QStyledItemDelegate(picker));  // the default one ignores the style sheet
    picker->setFixedSize(picker == bank_ ? 150 : (picker == channel_ ? 72 : 90), 26);
    row->addWidget(makeLabel(name, "muted"));
    row->addWidget(picker);
    row->addSpacing(6);
  }
  for (QAction* action : {actions_.calibrate, actions_.exportAudio}) {
    QToolButton* button = makeSmallButton(action);
    button->setFixedHeight(26);
    row->addWidget(button);
  }
  return row;
}

void FilterPage::addTimeView(const QString& heading, TimeView* view, const QString& hint) {
  auto* card = new Card(heading, view);
  card->nameCaption(view->objectName() + "Caption");
  card->setCaption(hint);
  markChrome({card->findChild<QWidget*>(view->objectName() + "Caption")});
  connect(view, &TimeView::pointed, card,
          [card, hint](const QString& readout) { card->setCaption(readout.isEmpty() ? hint : readout); });
  stack_->addWidget(card);
}

void FilterPage::chooseBank(int index) {
  if (index < banks_.size()) return banks_[index]->trigger();
  setBank(bankName_);  // it changes when the bank does
  index == banks_.size() ? setView(FilterView::Design) : Q_EMIT bankFileWanted();
}

void FilterPage::setBank(const QString& name) {
  bankName_ = name;
  const auto index = static_cast<int>(std::ranges::find_if(banks_, &QAction::isChecked) - banks_.begin());
  const auto own = static_cast<int>(banks_.size());
  bank_->setItemText(own, index == own ? (name == "custom" ? "Custom" : name) : "Custom…");
  bank_->setCurrentIndex(index);
}

void FilterPage::setView(FilterView view) {
  const auto index = static_cast<int>(view);
  if (index == stack_->currentIndex()) return;
  stack_->setCurrentIndex(index);
  tabs_->setCurrentIndex(index);
  actions_.views->actions()[index]->setChecked(true);
  transport_->setVisible(view != FilterView::Kernels);  // the window has the timings there
  // At once, or the window would grow to hold both the transport and the timings.
  findChild<QSplitter*>({}, Qt::FindDirectChildrenOnly)->refresh();
  layout()->activate();
  if (view == FilterView::Waveforms) waves_->setFocus();
  if (view == FilterView::Map) map_->setFocus();
  if (view == FilterView::Meter) meter_->curve().setFocus();
  Q_EMIT viewChanged();
}

Values FilterPage::choices() const {
  Values values;
  for (int index = 0; const Parameter* parameter : filter::kParameters)
    parameter->set(values, choices_[index++]->currentIndex());
  return values;
}

void FilterPage::setChoices(const Values& values) {
  for (int index = 0; const Parameter* parameter : filter::kParameters) {
    choices_[index]->setCurrentIndex(parameter->chosenIn(values));
    actions_.choices[index++]->actions()[parameter->chosenIn(values)]->setChecked(true);
  }
}

void FilterPage::setCalibration(const filter::Calibration& calibration) {
  calibration_ = calibration;
  Q_EMIT meterChanged();
}

std::optional<int> FilterPage::channel() const {
  return channel_->currentIndex() > 0 ? std::optional(channel_->currentIndex() - 1) : std::nullopt;
}

void FilterPage::setChannel(std::optional<int> channel) {
  channel_->setCurrentIndex(channel && *channel + 1 < channel_->count() ? *channel + 1 : 0);
}

void FilterPage::setSignal(const filter::Signal& signal) {
  const int channels = signal.channelCount();
  const QString layout =
      channels == 1 ? "mono" : (channels == 2 ? "stereo" : QString("%1 channels").arg(channels));
  const QString length =
      signal.seconds() < 60 ? formatDuration(1e3 * signal.seconds()) : formatClock(signal.seconds(), 0);
  title_ = text(signal.name);
  description_ = QString("%1 · %2 Hz · %3").arg(length, formatCount(signal.sampleRate), layout);
  // Each recording of a series has its microphone on the same channel.
  const std::optional<int> picked = channel();
  const QSignalBlocker quiet(channel_);
  while (channel_->count() > 1) channel_->removeItem(1);
  for (int number = 1; number <= channels && channels > 1; ++number)
    channel_->addItem(QString::number(number));
  channel_->setEnabled(channels > 1);
  setChannel(picked);

  setTraces({}, {});
  setInput({});
  timeline_.reset(signal.frames(), signal.sampleRate);
  table_->setSnapshot(nullptr);
  footnote_->setContent("");
  headline_->clearFigures();
}

void FilterPage::setTraces(const Traces& traces, const QString& bankName) {
  waves_->setTraces(traces);
  map_->setTraces(traces);
  const QString bands = countOf(traces.bands(), "band");
  headline_->setInput(title_, description_ + (traces.whole ? " · " + bankName + " bank, " + bands : ""));
}

void FilterPage::setInput(const Traces& traces) {
  transport_->wave().setTraces(traces);
}

void FilterPage::setInputLevels(const Levels& levels) {
  if (const std::optional<double> fullScaleDb = calibration_.of(levels.channel);
      fullScaleDb != scale_.fullScaleDb) {
    scale_ = {fullScaleDb};
    levels_->setCalibration(scale_);
    map_->setCalibration(scale_);
  }
  headline_->setFigure(kLevel, levels.exact ? scale_.format(levels.total.leqDb) + " " + scale_.unit() : "–");
  headline_->setCaption(kLevel,
                        QString("Input L%1eq%2")
                            .arg(letterOf(levels.weighting),
                                 levels.channel ? QString(", channel %1").arg(*levels.channel + 1) : ""));
}

void FilterPage::setRun(const std::shared_ptr<const filter::Snapshot>& snapshot) {
  table_->setSnapshot(snapshot);
  footnote_->setContent(describeExcerpt(*snapshot));
  if (!snapshot->filtered) return;

  double milliseconds = snapshot->sharedMs;
  std::optional<double> largest;
  for (const filter::BandResult& band : snapshot->bands) {
    milliseconds += band.deviceMs;
    if (band.comparison) largest = std::max(largest.value_or(0), band.comparison->largestDifference);
  }
  const double lengthMs =
      1e3 * static_cast<double>(snapshot->overview->frames) / snapshot->overview->bank.sampleRate;
  const double speed = lengthMs / milliseconds;
  headline_->setFigure(kTime, formatDuration(milliseconds));
  headline_->setFigure(kSpeed, (speed < 100 ? formatShort(speed) : formatCount(speed)) + "×");
  headline_->setFigure(kDifference, largest ? formatSmall(*largest) : "–");
}

void FilterPage::setCompact(bool compact) {
  transport_->setHidden(compact || view() == FilterView::Kernels);
  levels_->setCompact(compact);
  for (int index = 0; index < stack_->count(); ++index) {
    const bool hasSay = !compact || index == stack_->currentIndex();
    stack_->widget(index)->setSizePolicy(QSizePolicy::Preferred,
                                         hasSay ? QSizePolicy::Preferred : QSizePolicy::Ignored);
  }
}

}  // namespace ks::ui
