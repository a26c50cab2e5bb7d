#include "app/shell/filter_controller.h"

#include "gpu/filter/bank_plan.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/spectrum.h"
#include "gpu/runtime/error.h"
#include "ui/common/format.h"
#include "ui/filter/calibration_dialog.h"

namespace ks::app {
namespace {

using SignalPointer = std::shared_ptr<const filter::Signal>;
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
    const auto holder = std::ranges::find_if(from, [&band](const filter::Band& old) {
      return old.lowHz <= band.centreHz && band.centreHz < old.highHz;
    });
    filter::Gain& gain = carried.emplace_back();
    if (holder != from.end()) {
      gain = gains.band(static_cast<int>(holder - from.begin()));
    } else if (!from.empty() && band.centreHz < from.front().lowHz) {
      gain = gains.below;
    } else if (!from.empty() && band.centreHz >= from.back().highHz) {
      gain = gains.above;
    }
  }
  return carried;
}

bool untouched(const filter::Gains& gains) {
  return gains == filter::Gains{std::vector<filter::Gain>(gains.bands.size())};
}

}  // namespace

FilterController::FilterController(Session& session)
    : Controller(infosOf(filter::methods()), kAutomatic),
      runner_(session.runner),
      page_(new ui::FilterPage(designer_.view(), designer_.bankActions())),
      side_(session.ledger, page_->timeline(), [this] {
        return std::max(1.0, page_->transport().wave().plot().width() * page_->devicePixelRatio());
      }) {
  connect(page_, &ui::FilterPage::weightingChosen, this, [this] {
    if (page_->weighting() != running_.weighting) refilter();
  });
  connect(page_, &ui::FilterPage::viewChanged, this, &FilterController::changed);
  connect(page_->controls().calibrate, &QAction::triggered, this, &FilterController::calibrate);
  connect(&faders(), &ui::GainFaders::gainsChanged, this, &FilterController::applyGains);
  connect(&side_, &SideRuns::detailChanged, this, &FilterController::showTraces);
  connect(&side_, &SideRuns::selectionChanged, this, &FilterController::showLevels);
  connect(&side_, &SideRuns::selectionChanged, this, &FilterController::showSpectra);
  connect(&side_, &SideRuns::powerGainsChanged, this, &FilterController::showSpectra);
  connect(&side_, &SideRuns::failed, this, &FilterController::failed);
  connect(&side_, &SideRuns::rested, this, &FilterController::changed);
  connectDesigner();
  connectPlayer();
  page_->setBank(ui::text(designer_.bank().name()));
  for (QAction* action : {page_->controls().exportAudio, page_->controls().exportLevels})
    action->setEnabled(false);
  showPlayback();
}

void FilterController::connectDesigner() {
  connect(&designer_, &BankDesigner::bankChanged, this, [this] {
    page_->setBank(ui::text(designer_.bank().name()));
    refilter();
  });
  connect(&designer_, &BankDesigner::noted, this, [this](const QString& news) {
    note = news;
    Q_EMIT changed();
  });
  connect(&designer_, &BankDesigner::measureWanted, this, &FilterController::refilter);
  connect(&designer_, &BankDesigner::failed, this, &FilterController::failed);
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
  connect(&player_, &Player::failed, this, &FilterController::failed);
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
  const auto& signal = std::get<SignalPointer>(input);
  return FilterRequest{.signal = signal,
                       .settings = settings,
                       .bank = designer_.bank(),
                       .plots = !spectrum_ || signal != running_.signal,
                       .check = true,
                       .measure = designer_.wantsMeasured(),
                       .weighting = page_->weighting()};
}

void FilterController::refilter() {
  refiltering_ = true;
  if (hasInput()) runner_.start(request());
  refiltering_ = false;
}

void FilterController::setShown(bool shown) {
  if (!shown) player_.pause();
}

bool FilterController::setView(std::string_view name) {
  const auto view = findView<ui::FilterView>(ui::kFilterViews, name);
  if (view) page_->setView(*view);
  return view.has_value();
}

void FilterController::zoom(Zoom zoom) {
  zoom == Zoom::Fit ? page_->timeline().fit() : page_->timeline().zoom(zoom == Zoom::In ? 2 : 0.5);
}

bool FilterController::adopt(const Request& request) {
  const auto* run = std::get_if<FilterRequest>(&request);
  if (run == nullptr) return false;
  running_ = *run;
  showBank(run->bank);
  page_->setWeighting(run->weighting);
  begin(run->signal, run->settings);
  return true;
}

void FilterController::showBank(const filter::BankSpec& bank) {
  designer_.showBank(bank);
  page_->setBank(ui::text(bank.name()));
}

void FilterController::prepare(const Request& request) {
  const auto& run = std::get<FilterRequest>(request);
  showBank(run.bank);
  page_->setWeighting(run.weighting);
  setUp(run.signal, run.settings);
}

void FilterController::capture(BenchState& state) const {
  Controller::capture(state);
  if (!hasInput()) state.bank = designer_.bank();
}

void FilterController::restore(const BenchState& state) {
  if (state.bank && !hasInput()) showBank(*state.bank);
}

void FilterController::showInput() {
  const auto& signal = std::get<SignalPointer>(input());
  shown_ = {};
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
  const std::optional<Venue>& venue = log().venue;
  const QString place = venue ? ui::text(venue->method + " on " + venue->device.label()) : QString();
  const auto snapshot = pictureIn<filter::Snapshot>(update);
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
    side_.follow(shown_, snapshot->overview->binFrames);
    showBands(snapshot->overview->bank, edited);
    if (shown_.scope.range) {  // a command has asked for a part
      page_->timeline().select(*shown_.scope.range);
      page_->timeline().show(static_cast<double>(shown_.scope.range->first),
                             static_cast<double>(shown_.scope.range->count));
    }
  }
  showTraces();
  showLevels();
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
  names_ = namesOf(shown_.bank, bank);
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
  player_.setMix(shown_.bank, faders().gains());
  designer_.setGains(faders().gains());
  if (spectrum_ && !untouched(faders().gains())) side_.setGains(faders().gains(), spectrum_->power.size());
  showSpectra();
}

void FilterController::showTraces() {
  page_->setTraces({result_, side_.detail(), names_}, ui::text(shown_.bank.name()));
  page_->setInput({inputResult_, side_.detail()});
}

std::shared_ptr<const filter::Snapshot> FilterController::exactLevels() const {
  if (page_->timeline().selectsPart()) return side_.selection();
  return result_ && result_->filtered ? result_ : nullptr;
}

void FilterController::showLevels() {
  const ui::Timeline& timeline = page_->timeline();
  ui::LevelsPanel& panel = page_->levels();
  if (const SnapshotPointer exact = exactLevels()) {
    panel.setLevels(names_, ui::levelsOf(*exact), timeline.describeSelection());
  } else if (result_ && timeline.selection()) {
    panel.setLevels(names_, ui::estimateLevels(*result_, *timeline.selection()),
                    "estimate for " + timeline.describeSelection());
  } else if (result_) {
    panel.setLevels(names_, ui::levelsOf(*result_), "the part filtered so far");
  } else {
    panel.setLevels(names_, {}, "");
  }
  page_->controls().exportAudio->setEnabled(hasResult());
  page_->controls().exportLevels->setEnabled(exactLevels() != nullptr);
  Q_EMIT changed();
}

void FilterController::showSpectra() {
  // While that of a selection is on its way, the last one stays, under its own caption.
  const ui::Timeline& timeline = page_->timeline();
  if (side_.selection() && side_.selection()->spectrum) {
    plotted_ = side_.selection()->spectrum;
    plottedScope_ = timeline.describeSelection();
  } else if (!plotted_ || !timeline.selectsPart()) {
    plotted_ = spectrum_;
    plottedScope_ = "the whole recording";
  }
  if (!plotted_) return page_->levels().setSpectra({}, {}, hasInput() ? "comes after the levels" : "");
  const bool altered = !untouched(faders().gains()) && !side_.powerGains().empty();
  page_->levels().setSpectra(
      filter::smoothSpectrum(*plotted_),
      altered ? filter::smoothSpectrum(*plotted_, side_.powerGains()) : filter::Curve(), plottedScope_);
}

void FilterController::calibrate() {
  ui::askForCalibration(
      page_->window(), page_->calibration(),
      page_->timeline().selection() ? "the selection" : "the whole recording",
      [this] { return page_->levels().levels().flat.leqDb; },
      [this](const ui::Calibration& calibration) { page_->setCalibration(calibration); });
}

ExportRequest FilterController::mix() const {
  return {.signal = shown_.signal,
          .settings = running_.settings,
          .bank = shown_.bank,
          .gains = faders().gains(),
          .range = page_->timeline().selection()};
}

}  // namespace ks::app
