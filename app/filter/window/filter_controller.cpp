#include "app/filter/window/filter_controller.h"

#include "app/filter/workbench.h"
#include "gpu/filter/bank_plan.h"
#include "gpu/filter/calibrator_tone.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/spectrum.h"
#include "gpu/runtime/error.h"
#include "ui/common/format.h"
#include "ui/filter/calibration_dialog.h"

namespace ks::app {
namespace {

using Kind = filter::BankSpec::Kind;

constexpr MethodInfo kAutomatic{
    .name = "auto", .summary = "Picks the fastest method for the job. The status line says which that was."};

ui::BandNames namesOf(const filter::BankSpec& spec, const filter::Bank& bank) {
  ui::BandNames names{.perOctave = spec.kind == Kind::Fractional ? spec.fraction : 1};
  for (const filter::Band& band : bank.bands) names.labels.append(ui::text(filter::bandLabel(band)));
  if (spec.kind != Kind::Fractional && spec.kind != Kind::Custom) return names;
  try {
    const filter::BankPlan plan = filter::planBank(spec, bank.sampleRate, filter::Form::Equaliser);
    names.below = plan.below;
    names.above = plan.above;
  } catch (const Error&) {
    names.below = names.above = false;  // the equaliser is past the limits, as playing or exporting will say
  }
  return names;
}

/// Each band of `to` takes the gain that applied at its centre.
std::vector<filter::Gain> carryOver(const filter::Gains& gains, std::span<const filter::Band> from,
                                    std::span<const filter::Band> to) {
  std::vector<filter::Gain> carried;
  for (const filter::Band& band : to) {
    const double hertz = band.centreHz < band.highHz ? band.centreHz : std::sqrt(band.lowHz * band.highHz);
    const auto holder = std::ranges::find_if(
        from, [hertz](const filter::Band& old) { return old.lowHz <= hertz && hertz < old.highHz; });
    filter::Gain& gain = carried.emplace_back();
    if (holder != from.end()) {
      gain = gains.band(static_cast<int>(holder - from.begin()));
    } else if (!from.empty() && hertz < from.front().lowHz) {
      gain = gains.below;
    } else if (!from.empty() && hertz >= from.back().highHz) {
      gain = gains.above;
    }
  }
  return carried;
}

/// A stored result may lack the last band that `spec` is designed with. Its sound is that of the bands it
/// has.
filter::BankSpec withBandsOf(const filter::BankSpec& spec, const filter::Bank& bank) {
  if (spec.kind != Kind::Fractional) return spec;
  filter::BankSpec custom = filter::customise(spec, bank.sampleRate);
  if (std::ssize(custom.bands) == bank.size()) return spec;
  custom.bands.resize(std::min(custom.bands.size(), bank.bands.size()));
  custom.title = spec.name();
  return custom;
}

QString describe(std::span<const filter::CalibratorTone> tones, double sampleRate) {
  const filter::CalibratorTone& tone = tones.front();
  const auto clock = [=](std::int64_t frame) {
    return ui::formatClock(static_cast<double>(frame) / sampleRate, 1);
  };
  return QString("Channel %1 has a steady tone of %2 Hz at %3 dBFS, from %4 to %5.%6")
      .arg(QString::number(tone.channel + 1), ui::formatCount(tone.hertz), ui::formatDecibels(tone.levelDb),
           clock(tone.range.first), clock(tone.range.end()),
           tones.size() > 1 ? QString(" Each of %1 channels is calibrated by its own.").arg(tones.size())
                            : "");
}

bool untouched(const filter::Gains& gains) {
  return gains == filter::Gains{std::vector<filter::Gain>(gains.bands.size())};
}

}  // namespace

FilterController::FilterController(const ControllerContext& context)
    : Controller(filterWorkbench(), kAutomatic),
      runner_(context.session.runner),
      ledger_(context.session.ledger),
      page_(new ui::FilterPage(designer_.view(), designer_.bankActions())),
      side_(ledger_, page_->timeline(),
            [this] {
              return std::max(1.0, page_->transport().wave().plot().width() * page_->devicePixelRatio());
            }),
      files_(context, *this) {
  connect(page_, &ui::FilterPage::chosen, this, [this] {
    if (values() != running_.settings.values) refilter();
  });
  connect(page_, &ui::FilterPage::viewChanged, this, &FilterController::changed);
  connect(page_, &ui::FilterPage::viewChanged, this, [this] {
    if (page_->view() == ui::FilterView::Meter && !std::exchange(meterSeen_, true)) followChannel(false);
  });
  connect(page_->controls().calibrate, &QAction::triggered, this, &FilterController::calibrate);
  connect(&faders(), &ui::GainFaders::gainsChanged, this, &FilterController::applyGains);
  connect(page_, &ui::FilterPage::meterChanged, this, [this] { followChannel(false); });
  connect(&side_, &SideRuns::wholeChanged, this, [this] {
    if (result_->channels.empty() && !channel_) {
      auto completed = std::make_shared<filter::Snapshot>(*result_);
      completed->channels = side_.whole()->channels;
      result_ = std::move(completed);
    }
    followChannel(false);
  });
  connect(&side_, &SideRuns::detailChanged, this, &FilterController::showTraces);
  connect(&side_, &SideRuns::selectionChanged, this, &FilterController::showLevels);
  connect(&side_, &SideRuns::selectionChanged, this, &FilterController::showSpectra);
  connect(&side_, &SideRuns::powerGainsChanged, this, &FilterController::showSpectra);
  connect(&side_, &SideRuns::failed, this, [this](const QString& why) { Q_EMIT failed(why); });
  connect(&side_, &SideRuns::rested, this, &FilterController::changed);
  connectDesigner();
  connectPlayer();
  page_->setBank(ui::text(designer_.bank().name()));
  for (QAction* action :
       {page_->controls().exportAudio, page_->controls().exportLevels, page_->controls().exportHistory})
    action->setEnabled(false);
  showPlayback();
}

void FilterController::connectDesigner() {
  connect(&designer_, &BankDesigner::bankChanged, this, [this] {
    page_->setBank(ui::text(designer_.bank().name()));
    refilter();
    fail({});
  });
  connect(&designer_, &BankDesigner::noted, this, [this](const QString& news) {
    note = news;
    Q_EMIT changed();
  });
  connect(&designer_, &BankDesigner::measureWanted, this, &FilterController::refilter);
  connect(&designer_, &BankDesigner::failed, this, [this](const QString& why) { Q_EMIT failed(why); });
  connect(&designer_, &BankDesigner::bandChosen, this, [this](int band) {
    if (faders().columns().isBand(band)) faders().choose(band);
  });
  connect(&faders(), &ui::GainFaders::chosenChanged, this, [this] {
    if (faders().columns().isBand(faders().chosen())) designer_.setBand(faders().chosen());
  });
  connect(page_, &ui::FilterPage::bankFileWanted, designer_.fileActions().constFirst(), &QAction::trigger);
}

void FilterController::connectPlayer() {
  const ui::FilterActions& actions = page_->controls();
  ui::Timeline* timeline = &page_->timeline();
  connect(actions.play, &QAction::triggered, this,
          [this] { player_.playing() ? player_.pause() : player_.play(); });
  connect(actions.rewind, &QAction::triggered, &player_, &Player::stop);
  connect(actions.original, &QAction::toggled, &player_, &Player::setOriginal);
  connect(actions.loop, &QAction::toggled, this, &FilterController::setLoop);
  connect(timeline, &ui::Timeline::selectionChanged, this, [this](bool settled) {
    if (settled) setLoop();
  });
  connect(timeline, &ui::Timeline::sought, &player_, &Player::seek);
  connect(&player_, &Player::moved, timeline, &ui::Timeline::advance);
  connect(&player_, &Player::changed, this, &FilterController::showPlayback);
  connect(&player_, &Player::failed, this, [this](const QString& why) { Q_EMIT failed(why); });
}

void FilterController::setLoop() {
  const ui::Timeline& timeline = page_->timeline();
  if (!page_->controls().loop->isChecked() || timeline.frames() == 0) return player_.setLoop(std::nullopt);
  const filter::Range range = timeline.selection().value_or(filter::Range{0, timeline.frames()});
  player_.setLoop(range);
  if (range.overlap({player_.position(), 1}).count == 0) player_.seek(range.first);
}

void FilterController::showPlayback() {
  page_->transport().setPlayback(player_.playing(), player_.whyUnavailable());
}

Request FilterController::requestWith(const Input& input, const Settings& settings) const {
  const auto signal = input.as<filter::Signal>();
  return FilterRequest{.signal = signal,
                       .settings = settings,
                       .bank = designer_.bank(),
                       .watched = true,
                       .check = true,
                       .measure = designer_.wantsMeasured(),
                       .hasSpectrum = spectrum_ && signal == running_.signal};
}

void FilterController::refilter() {
  refiltering_ = true;
  if (hasInput()) runner_.start(request());
  refiltering_ = false;
}

void FilterController::setShown(bool shown) {
  if (!shown) player_.pause();
}

MenuActions FilterController::makeMenus() {
  const ui::FilterActions& audio = page_->controls();
  auto* menu = new QMenu("&Audio");
  menu->addActions({audio.play, audio.rewind, audio.loop, audio.original});
  menu->addSeparator();
  menu->addActions({audio.mute, audio.solo, audio.resetGains});
  menu->addSeparator();
  QMenu* banks = menu->addMenu("&Bank");
  banks->addActions(designer_.bankActions());
  banks->addSeparator();
  banks->addAction(designer_.remaindersAction());
  for (int index = 0; const Parameter* parameter : filter::kParameters)
    menu->addMenu('&' + ui::text(parameter->label))->addActions(audio.choices[index++]->actions());
  menu->addAction(audio.calibrate);
  return {.saving = {audio.exportAudio, audio.exportLevels, audio.exportHistory},
          .otherFiles = designer_.fileActions(),
          .history = designer_.editActions(),
          .tools = {audio.selectAll, audio.selectNone},
          .views = audio.views->actions(),
          .zooming = {audio.fitSelection},
          .menu = menu};
}

void FilterController::zoom(Zoom zoom) {
  zoom == Zoom::Fit ? page_->timeline().fit() : page_->timeline().zoom(zoom == Zoom::In ? 2 : 0.5);
}

bool FilterController::adopt(const Request& request) {
  const auto* run = request.as<FilterRequest>();
  if (run == nullptr) return false;
  running_ = *run;
  showBank(run->bank);

  begin(run->signal, run->settings);
  return true;
}

void FilterController::showBank(const filter::BankSpec& bank) {
  designer_.showBank(bank);
  page_->setBank(ui::text(bank.name()));
}

void FilterController::prepare(const Request& request) {
  const auto& run = *request.as<FilterRequest>();
  showBank(run.bank);
  setUp(run.signal, run.settings);
}

void FilterController::showSettings(const Request& request) {
  const auto& run = *request.as<FilterRequest>();
  showBank(run.bank);
  showValues(run.settings.values);
  setMethod(run.settings.method);
  refilter();
}

void FilterController::capture(BenchState& state) const {
  Controller::capture(state);
  if (!hasInput()) state.attachments.set(share(designer_.bank()));
}

void FilterController::restore(const BenchState& state) {
  if (const auto bank = state.attachments.get<filter::BankSpec>(); bank && !hasInput()) showBank(*bank);
}

void FilterController::showInput() {
  const auto signal = input().as<filter::Signal>();
  shown_ = {};
  designed_ = {};
  channel_.reset();
  measuringAgain_ = false;
  meterSeen_ = page_->view() == ui::FilterView::Meter;
  result_.reset();
  inputResult_.reset();
  spectrum_.reset();
  plotted_.reset();
  side_.follow({}, 1);
  player_.setSignal(signal);
  player_.probe();
  page_->setSignal(*signal);
  designer_.setSampleRate(signal->sampleRate);
  designer_.setSpectrum({});
  setLoop();
  showLevels();
  showSpectra();
  showPlayback();
}

void FilterController::clearRun() {
  runAge_.start();
}

void FilterController::showUpdate(const Update& update) {
  const std::optional<RunLocation>& location = log().location;
  const QString place = location ? ui::text(location->method + " on " + location->device.label()) : QString();
  const auto snapshot = update.result.as<filter::Snapshot>();
  if (!snapshot) return;
  page_->setDevice(place);
  page_->setRun(snapshot);
  if (snapshot->measured) designer_.setMeasured(running_.bank, snapshot->measured, place);

  // A finished result stays until the next is finished too, unless that is a different one and takes a while.
  constexpr int kPatienceMs = 700;
  const bool known = result_ && result_->filtered;
  if (!known || (outdated() && (snapshot->filtered || runAge_.hasExpired(kPatienceMs)))) showResult(snapshot);

  if (snapshot->spectrum && !spectrum_) {
    spectrum_ = snapshot->spectrum;
    designer_.setSpectrum(filter::smoothSpectrum(*spectrum_));
    applyGains();
  }
}

void FilterController::showEnd() {
  // A run that was stopped shows how far it got, so that the views are of the bank that the picker names.
  const auto last = log().snapshot<filter::Snapshot>();
  if (last && outdated() && !refiltering_) showResult(last);
}

void FilterController::showResult(const SnapshotPointer& snapshot) {
  const bool fresh = !result_ || outdated();
  result_ = snapshot;
  if (!inputResult_ || !inputResult_->filtered || snapshot->filtered) inputResult_ = snapshot;
  if (fresh) {
    const bool edited = running_.bank.kind == Kind::Custom && shown_.bank.kind != Kind::Taps;
    shown_ = running_;
    designed_ = withBandsOf(shown_.bank, snapshot->overview->bank);
    followChannel(true);
    showBands(snapshot->overview->bank, edited);
    if (shown_.scope.range) {  // a command has asked for a part
      page_->timeline().select(*shown_.scope.range);
      page_->timeline().show(static_cast<double>(shown_.scope.range->first),
                             static_cast<double>(shown_.scope.range->count));
    }
  }
  followChannel(false);
}

/// Whether the loudest channel is to be shown, or a chosen one, but the result does not have its levels.
bool FilterController::awaitsChannel() const {
  return result_ && result_->channels.empty() && result_->overview->channels > 1 &&
         (page_->channel() || page_->calibration().fullScaleDb);
}

/// A stored result may have come without its audio, for which silence then stands in.
bool FilterController::holdsAudio() const {
  const filter::Range range = result_->overview->range();
  return shown_.signal->held().overlap(range) == range;
}

// The run has each channel's levels, but its pictures are of all together. Those of one come from a side run,
// as do the levels and the history of a result that was stored without them.
void FilterController::followChannel(bool afresh) {
  std::optional<int> channel;
  if (result_ && result_->channels.size() > 1)
    channel = filter::headlineChannel(*result_, page_->channel(), page_->calibration());
  const bool again = result_ && result_->filtered &&
                     (channel || awaitsChannel() || (meterSeen_ && !result_->history && holdsAudio()));
  const bool changed = channel != channel_ || again != measuringAgain_;
  channel_ = channel;
  measuringAgain_ = again;
  if (result_ && (afresh || changed)) {
    FilterRequest run = shown_;
    run.bank = designed_;
    plotted_.reset();
    side_.follow(run, result_->overview->binFrames, channel, again);
  }
  if (afresh) return;
  showTraces();
  showLevels();
  showSpectra();
}

FilterController::SnapshotPointer FilterController::pictured() const {
  if (channel_) return side_.whole();
  return awaitsChannel() ? nullptr : result_;
}

void FilterController::showBands(const filter::Bank& bank, bool edited) {
  constexpr double kFirstChosenHz = 1000;
  const int chosen = faders().chosen();
  const double chosenHz = faders().columns().isBand(chosen) ? edges_[chosen].centreHz : kFirstChosenHz;
  const bool sameBands =
      edited && edges_.size() == bank.bands.size();  // though their edges may have been dragged
  filter::Gains gains = faders().gains();
  if (!sameBands) gains.bands = carryOver(gains, edges_, bank.bands);
  edges_.clear();
  for (const filter::Band& band : bank.bands) edges_.push_back({band.lowHz, band.centreHz, band.highHz});
  names_ = namesOf(designed_, bank);
  setGains(gains);

  // The design view has its own idea of which band is chosen after an edit.
  if (edited) return;
  const auto holder =
      std::ranges::find_if(edges_, [chosenHz](const filter::Band& band) { return band.highHz > chosenHz; });
  faders().choose(std::min(static_cast<int>(holder - edges_.begin()), bank.size() - 1));
  designer_.setBand(faders().chosen());
}

void FilterController::setGains(const filter::Gains& gains) {
  page_->levels().setGains(names_, {gains.bands, names_.below ? gains.below : filter::Gain(),
                                    names_.above ? gains.above : filter::Gain()});
  applyGains();
}

void FilterController::applyGains() {
  if (!result_) return;
  player_.setMix(designed_, faders().gains());
  designer_.setGains(faders().gains());
  if (spectrum_ && !untouched(faders().gains())) side_.setGains(faders().gains(), spectrum_->power.size());
  showSpectra();
}

void FilterController::showTraces() {
  page_->setTraces({pictured(), side_.detail(), names_}, ui::text(shown_.bank.name()));
  page_->setInput({channel_ && side_.whole() ? side_.whole() : inputResult_, side_.detail()});
}

std::shared_ptr<const filter::Snapshot> FilterController::exactLevels() const {
  if (page_->timeline().selectsPart()) return side_.selection();
  return result_ && result_->filtered && !awaitsChannel() ? result_ : nullptr;
}

void FilterController::showLevels() {
  const ui::Timeline& timeline = page_->timeline();
  ui::LevelsPanel& panel = page_->levels();
  const ui::Levels whole = result_ && !awaitsChannel()
                               ? ui::levelsOf(*result_, channel_)
                               : ui::Levels{filter::kWeighting.chosenIn<filter::Weighting>(values())};
  page_->setInputLevels(whole);
  if (const SnapshotPointer exact = exactLevels(); exact && !awaitsChannel()) {
    panel.setLevels(names_, ui::levelsOf(*exact, channel_), timeline.describeSelection());
  } else if (pictured() && timeline.selection()) {
    ui::Levels estimate = ui::estimateLevels(*pictured(), *timeline.selection());
    estimate.channel = channel_;
    panel.setLevels(names_, estimate, "estimate for " + timeline.describeSelection());
  } else if (!whole.bands.empty() && !timeline.selection()) {
    panel.setLevels(names_, whole, "the part filtered so far");
  } else {
    panel.setLevels(names_, {}, "");
  }
  page_->controls().exportAudio->setEnabled(hasResult());
  page_->controls().exportLevels->setEnabled(exactLevels() != nullptr);
  showMeter();
  Q_EMIT changed();
}

void FilterController::showMeter() {
  const ui::Timeline& timeline = page_->timeline();
  const SnapshotPointer exact = exactLevels();
  const filter::Range asked = timeline.selection().value_or(filter::Range{0, timeline.frames()});
  const bool audible = result_ && shown_.signal->held().overlap(asked) == asked;
  page_->controls().exportHistory->setEnabled(exact && audible);

  const bool own = result_ && result_->history && !channel_;
  const SnapshotPointer whole = own ? result_ : (result_ && holdsAudio() ? side_.whole() : nullptr);
  if (!whole || awaitsChannel()) {
    const bool lost = result_ && result_->filtered && !holdsAudio();
    return page_->meter().setContent(
        {.whyNot = lost ? "This result was stored without this curve. Open its audio to measure it."
                        : "The curve comes once all of the audio has been filtered."});
  }
  const bool all = !timeline.selectsPart() || asked == whole->overview->range();
  const QString scope =
      all && asked != whole->overview->range() ? "the part that was measured" : timeline.describeSelection();
  ui::MeterPanel::Content content{
      .traces = {whole},
      .calibration = {page_->calibration().of(channel_)},
      .scope = (channel_ ? QString("channel %1, ").arg(*channel_ + 1) : "") + scope};
  if (all) {
    content.reading = whole->history->of({}).whole;
  } else if (exact && audible) {
    content.reading = exact->history->of(channel_).whole;
    content.traces.detail = exact;
  }
  page_->meter().setContent(std::move(content));
}

void FilterController::showSpectra() {
  // While that of a selection is on its way, the last one stays, under its own caption.
  const ui::Timeline& timeline = page_->timeline();
  if (side_.selection() && side_.selection()->spectrum) {
    plotted_ = side_.selection()->spectrum;
    plottedScope_ = timeline.describeSelection();
  } else if (!plotted_ || !timeline.selectsPart()) {
    plotted_ = !pictured() ? nullptr : (channel_ ? pictured()->spectrum : spectrum_);
    plottedScope_ = "the whole recording";
  }
  if (!plotted_) return page_->levels().setSpectra({}, {}, hasInput() ? "comes after the levels" : "");
  const bool altered = !untouched(faders().gains()) && !side_.powerGains().empty();
  page_->levels().setSpectra(
      filter::smoothSpectrum(*plotted_),
      altered ? filter::smoothSpectrum(*plotted_, side_.powerGains()) : filter::Curve(),
      (channel_ ? QString("channel %1, ").arg(*channel_ + 1) : "") + plottedScope_);
}

void FilterController::calibrate() {
  const std::optional<filter::Range> selection = page_->timeline().selection();
  auto* dialog = new ui::CalibrationDialog(page_->window(), page_->calibration(),
                                           selection ? "the selection" : "this recording");
  connect(dialog, &QDialog::finished, &toneSearch_, &Background::cancel);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { page_->setCalibration(dialog->calibration()); });
  dialog->open();
  if (!hasInput()) return dialog->setTones({}, "There is no audio yet.");
  toneSearch_.run([dialog, selection, &ledger = ledger_,
                   signal = input().as<filter::Signal>()](const std::stop_token& stop) -> Background::Sequel {
    Context context({}, ledger, stop);
    try {
      const std::vector<filter::CalibratorTone> tones =
          filter::findCalibratorTones(context, *signal, selection.value_or(signal->held()));
      return [dialog, byTones = filter::calibrationBy(tones), remark = describe(tones, signal->sampleRate)] {
        dialog->setTones(byTones, remark);
      };
    } catch (const Error& error) {
      return [dialog, why = ui::sentence(error.what())] { dialog->setTones({}, why); };
    }
  });
}

ExportRequest FilterController::mix() const {
  return {.signal = shown_.signal,
          .settings = running_.settings,
          .bank = designed_,
          .gains = faders().gains(),
          .range = page_->timeline().selection()};
}

std::unique_ptr<Controller> makeFilterController(const ControllerContext& context) {
  return std::make_unique<FilterController>(context);
}

}  // namespace ks::app
