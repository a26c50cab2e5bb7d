#include "app/filter/window/bank_designer.h"

#include "gpu/filter/bank_plan.h"
#include "gpu/runtime/error.h"
#include "ui/common/format.h"
#include "ui/filter/design_view.h"

namespace ks::app {
namespace {

using filter::BankEdit;
using filter::BankSpec;

constexpr int kRestMs = 200;
constexpr std::size_t kMostSteps = 200;

BankSpec builtIn(const QAction& action) {
  const int fraction = action.data().toInt();
  return fraction == 0 ? BankSpec{.kind = BankSpec::Kind::Classic} : BankSpec{.fraction = fraction};
}

}  // namespace

BankDesigner::BankDesigner() : view_(new ui::DesignView), files_(view_, [this] { return shown(); }) {
  rest_.setSingleShot(true);
  rest_.setInterval(kRestMs);
  rest_.callOnTimeout(this, &BankDesigner::settle);
  makeActions();
  connectView();
  connect(&painter_, &BankPainter::painted, view_,
          [this](const auto& picture, const QString& why) { view_->setPicture(picture, ui::sentence(why)); });
  connect(&files_, &BankFiles::chosen, this, &BankDesigner::fileChosen);
  connect(&files_, &BankFiles::failed, this, &BankDesigner::failed);
  connect(&files_, &BankFiles::noted, this, &BankDesigner::noted);
  view_->setPicture(nullptr, "Designing…");
  bands_ = bandsOf(state_.spec);
  show({.chosen = static_cast<int>(bands_.size() / 2)});
}

BankDesigner::~BankDesigner() {
  if (!view_.isNull() && view_->parent() == nullptr) delete view_;
}

QWidget* BankDesigner::view() const {
  return view_;
}

void BankDesigner::makeActions() {
  banks_->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  for (int place = 1; place <= filter::kMaxFraction + 1; ++place) {
    const int fraction = place % (filter::kMaxFraction + 1);  // 0 stands for classic, which comes last
    QAction* action = banks_->addAction(
        fraction == 0 ? "Classic" : (fraction == 1 ? "Octave" : QString("1/%1 octave").arg(fraction)));
    action->setData(fraction);
    action->setObjectName("bank." + ui::text(builtIn(*action).name()));
    action->setCheckable(true);
    connect(action, &QAction::triggered, this, [this, action] { chooseBank(builtIn(*action)); });
  }

  QMenu* more = view_->commands().more->menu();
  for (const auto& [title, band] : {std::pair("New Low-Pass", filter::BandSpec{0, 1000}),
                                    std::pair("New High-Pass", filter::BandSpec{1000, INFINITY}),
                                    std::pair("New Band-Pass", filter::BandSpec{300, 3400})}) {
    const BankSpec spec{.kind = BankSpec::Kind::Custom, .bands = {band}};
    more->addAction(title, this, [this, spec] {
      view_->showForm(filter::Form::Equaliser);  // the one that is heard
      chooseBank(spec);
    });
  }
  remainders_ = more->addAction("Pass What Lies Outside the Bands", this, [this](bool wanted) {
    State state{filter::customise(state_.spec, sampleRate_), state_.chosen};
    state.spec.remainders = wanted;
    remember(state_);
    show(state);
    settle();
  });
  remainders_->setObjectName("passRemainders");
  remainders_->setCheckable(true);
  more->addSeparator();
  more->addActions(files_.actions());
}

QList<QAction*> BankDesigner::editActions() const {
  const ui::DesignView::Actions& commands = view_->commands();
  return {commands.undo, commands.redo, commands.addBand, commands.removeBand};
}

void BankDesigner::connectView() {
  const ui::DesignView::Actions& commands = view_->commands();
  const auto add = [this](std::optional<double> hertz) {
    edit([&](BankEdit& bank) { bank.add(hertz, sampleRate_ / 2.0); });
  };
  connect(commands.undo, &QAction::triggered, this, [this] { travel(past_, future_); });
  connect(commands.redo, &QAction::triggered, this, [this] { travel(future_, past_); });
  connect(commands.addBand, &QAction::triggered, this, [add] { add({}); });
  connect(commands.removeBand, &QAction::triggered, this, [this] { edit(&BankEdit::remove); });
  connect(view_, &ui::DesignView::addWanted, this, add);
  connect(view_, &ui::DesignView::needsChanged, this, [this] {
    const bool switchedOn = !std::exchange(measuring_, view_->options().measured) && measuring_;
    updateView();
    if (switchedOn && !shown().measured) Q_EMIT measureWanted();
  });

  connect(&view_->plot(), &ui::DesignPlot::bandChosen, this, &BankDesigner::choose);
  connect(&view_->plot(), &ui::DesignPlot::edgeDragged, this, &BankDesigner::drag);
  connect(&view_->plot(), &ui::DesignPlot::dragEnded, this, &BankDesigner::endDrag);
  connect(&view_->form(), &ui::BandForm::bandChosen, this, &BankDesigner::choose);
  connect(&view_->form(), &ui::BandForm::spreadWanted, this, [this] { edit(&BankEdit::spreadWindow); });
  connect(&view_->form(), &ui::BandForm::bandEdited, this,
          [this](const filter::BandSpec& band) { edit([&](BankEdit& bank) { bank.replace(band); }); });
}

void BankDesigner::showBank(const BankSpec& spec) {
  if (spec == settled_) return;
  settled_ = spec;
  beforeDrag_.reset();
  rest_.stop();
  show({spec, state_.chosen});
}

void BankDesigner::chooseBank(const BankSpec& spec) {
  if (spec != state_.spec) remember(state_);
  // The choice stays at about its frequency.
  const std::vector<filter::BandSpec> bands = bandsOf(spec);
  const double hertz =
      bands_.empty() ? 1000
                     : std::sqrt(std::max(1.0, bands_[state_.chosen].lowHz) * bands_[state_.chosen].highHz);
  const auto nearest = std::ranges::find_if(bands, [hertz](const auto& band) { return band.highHz > hertz; });
  show({spec, static_cast<int>(nearest - bands.begin())});
  settle();
}

void BankDesigner::setSampleRate(int sampleRate) {
  if (std::exchange(sampleRate_, sampleRate) == sampleRate) return;
  bands_ = bandsOf(state_.spec);
  show(state_);
}

void BankDesigner::setSpectrum(const filter::Curve& input) {
  view_->plot().setInput(input);
}

void BankDesigner::setGains(const filter::Gains& gains) {
  gains_ = gains;
  updateView();
}

void BankDesigner::setBand(int band) {
  if (!beforeDrag_ && band != state_.chosen) show({state_.spec, band});
}

bool BankDesigner::wantsMeasured() const {
  return measuring_;
}

void BankDesigner::setMeasured(const BankSpec& of, std::shared_ptr<const filter::Bank> measured,
                               const QString& location) {
  measuredSpec_ = of;
  measured_ = std::move(measured);
  view_->plot().setLocation(location);
  updateView();
}

std::vector<filter::BandSpec> BankDesigner::bandsOf(const BankSpec& spec) const {
  try {
    return filter::customise(spec, sampleRate_).bands;
  } catch (const Error&) {
    return {};  // no band is below the Nyquist frequency, as the picture will say
  }
}

std::optional<BankDesigner::State> BankDesigner::edited(const State& from,
                                                        const std::function<void(BankEdit&)>& change) {
  BankEdit bank{bandsOf(from.spec), from.chosen};
  if (from.chosen >= std::ssize(bank.bands)) return std::nullopt;
  try {
    const std::vector<filter::BandSpec> before = bank.bands;
    change(bank);
    if (bank.bands == before) return from;
    State state{{.kind = BankSpec::Kind::Custom,
                 .bands = std::move(bank.bands),
                 .remainders = from.spec.kind != BankSpec::Kind::Custom || from.spec.remainders},
                bank.chosen};
    filter::planBank(state.spec, sampleRate_, filter::Form::Equaliser);  // checks the limits
    return state;
  } catch (const Error& error) {
    view_->setRefusal(ui::sentence(ui::text(error.what())));
    return std::nullopt;
  }
}

void BankDesigner::edit(const std::function<void(BankEdit&)>& change) {
  const std::optional<State> state = edited(state_, change);
  if (!state) return updateView();
  if (state->spec != state_.spec) remember(state_);
  show(*state);
  settle();
}

void BankDesigner::drag(int band, bool upper, double hertz, bool alone) {
  if (!beforeDrag_) beforeDrag_ = state_;
  if (const auto state =
          edited({beforeDrag_->spec, band}, [&](BankEdit& bank) { bank.moveEdge(upper, hertz, alone); })) {
    show(*state);
    rest_.start();
  }
}

void BankDesigner::endDrag(bool kept) {
  const std::optional<State> before = std::exchange(beforeDrag_, std::nullopt);
  if (!before) return;
  if (kept && before->spec != state_.spec) remember(*before);
  show(kept ? state_ : *before);
  settle();
}

void BankDesigner::remember(const State& state) {
  if (past_.size() == kMostSteps) past_.erase(past_.begin());
  past_.push_back(state);
  future_.clear();
}

void BankDesigner::travel(std::vector<State>& from, std::vector<State>& to) {
  if (from.empty()) return;
  to.push_back(state_);
  const State state = from.back();
  from.pop_back();
  show(state);
  settle();
}

void BankDesigner::choose(int band) {
  show({state_.spec, band});
  Q_EMIT bandChosen(state_.chosen);
}

void BankDesigner::show(const State& state) {
  if (state.spec != state_.spec) bands_ = bandsOf(state.spec);
  state_ = state;
  const int count = state_.spec.taps ? state_.spec.taps->size() : static_cast<int>(bands_.size());
  state_.chosen = std::max(0, std::min(state_.chosen, count - 1));
  view_->setRefusal({});
  updateView();
}

void BankDesigner::settle() {
  rest_.stop();
  if (std::exchange(settled_, state_.spec) == state_.spec) return;
  Q_EMIT bankChanged();
}

void BankDesigner::updateView() {
  for (QAction* action : banks_->actions()) action->setChecked(builtIn(*action) == state_.spec);
  const ui::DesignView::Actions& commands = view_->commands();
  remainders_->setChecked(state_.spec.hasRemainders());
  remainders_->setEnabled(!bands_.empty());
  commands.undo->setEnabled(!past_.empty());
  commands.redo->setEnabled(!future_.empty());
  commands.addBand->setEnabled(view_->isVisible() && !bands_.empty());
  commands.removeBand->setEnabled(view_->isVisible() && bands_.size() > 1);
  view_->setBands(bands_, state_.chosen);
  if (!view_->isVisible()) return;
  BankPainter::Request request = shown();
  if (!request.sum) request.gains = {};
  painter_.request(request);
}

BankPainter::Request BankDesigner::shown() const {
  const bool fits =
      measuring_ && measured_ && measuredSpec_ == state_.spec && measured_->sampleRate == sampleRate_;
  return {state_.spec,
          sampleRate_,
          view_->shownForm(),
          state_.chosen,
          view_->options().kind == ui::ResponseOptions::Kind::Sum,
          gains_,
          fits ? measured_ : nullptr};
}

}  // namespace ks::app
