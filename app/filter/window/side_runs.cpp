#include "app/filter/window/side_runs.h"

#include "app/session/run_log.h"
#include "gpu/filter/bins.h"
#include "gpu/filter/signal_views.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

/// Several for each pixel, so that the next turns of the wheel need no run.
constexpr int kDetailBins = filter::kMaxBins;

/// The update's snapshot, unless it is unfinished or its run has been stopped for being out of date.
SideRuns::SnapshotPointer resultIn(const Update& update, const Runner& runner) {
  const auto snapshot = update.result.as<filter::Snapshot>();
  return snapshot && snapshot->filtered && runner.state() == Runner::State::Running ? snapshot : nullptr;
}

}  // namespace

SideRuns::SideRuns(Ledger& ledger, const ui::Timeline& timeline, std::function<double()> columns)
    : timeline_(timeline),
      columns_(std::move(columns)),
      wholeRunner_(ledger),
      detailRunner_(ledger),
      selectionRunner_(ledger),
      responseRunner_(ledger) {
  constexpr int kStillMs = 60;
  stillness_.setSingleShot(true);
  stillness_.setInterval(kStillMs);
  connect(&stillness_, &QTimer::timeout, this, &SideRuns::refine);
  connect(&timeline, &ui::Timeline::viewChanged, &stillness_, qOverload<>(&QTimer::start));
  connect(&timeline, &ui::Timeline::selectionChanged, this, &SideRuns::measureSelection);

  connect(&wholeRunner_, &Runner::updated, this, [this](const Update& update) {
    if (const SnapshotPointer result = resultIn(update, wholeRunner_)) {
      whole_ = result;
      Q_EMIT wholeChanged();
    }
  });
  connect(&detailRunner_, &Runner::updated, this, [this](const Update& update) {
    if (const SnapshotPointer result = resultIn(update, detailRunner_)) {
      detail_ = result;
      Q_EMIT detailChanged();
    }
  });
  connect(&selectionRunner_, &Runner::updated, this, [this](const Update& update) {
    if (const SnapshotPointer result = resultIn(update, selectionRunner_)) {
      selection_ = result;
      Q_EMIT selectionChanged();
    }
  });
  connect(&responseRunner_, &Runner::updated, this, [this](const Update& update) {
    const auto response = update.result.as<MixResponse>();
    if (!response || responseRunner_.state() != Runner::State::Running) return;
    response_ = response;
    Q_EMIT powerGainsChanged();
  });
  connect(&responseRunner_, &Runner::finished, this, &SideRuns::startResponse);
  for (Runner* runner : {&wholeRunner_, &detailRunner_, &selectionRunner_, &responseRunner_}) {
    connect(runner, &Runner::finished, this, [this](const Outcome& outcome) {
      if (outcome.kind == Outcome::Kind::Failed) Q_EMIT failed(ui::text(outcome.message));
      Q_EMIT rested();
    });
  }
}

void SideRuns::follow(const FilterRequest& run, std::int64_t binFrames, std::optional<int> channel,
                      bool again) {
  if (run.signal != source_.signal || run.bank != source_.bank) {
    responseRunner_.stop();
    response_.reset();
    nextResponse_.reset();
  }
  const Settings onCpu{{DeviceChoice::Kind::Cpu}, "auto", run.settings.values};
  source_ = {.signal = run.signal, .settings = onCpu, .bank = run.bank, .spectrumChannel = channel};
  pictured_ =
      channel ? std::make_shared<const filter::Signal>(filter::channelOf(run.signal, *channel)) : run.signal;
  wholeRunner_.stop();
  whole_.reset();
  if (again) {
    wholeRunner_.start(FilterRequest{.signal = pictured_,
                                     .settings = source_.settings,
                                     .bank = run.bank,
                                     .watched = true,
                                     .scope = run.scope});
  }
  binFrames_ = binFrames;
  detailRunner_.stop();
  detail_.reset();
  refining_.reset();
  refine();
  measureSelection(true);
}

void SideRuns::refine() {
  constexpr std::int64_t kLeastMargin = 2048;
  const auto perColumn = std::max<std::int64_t>(1, static_cast<std::int64_t>(timeline_.span() / columns_()));
  if (!source_.signal || binFrames_ <= perColumn) return;
  const filter::Range visible = timeline_.visible();
  if (refining_ && refining_->overlap(visible) == visible && refining_->count <= kDetailBins * perColumn)
    return;

  const std::int64_t margin = std::max(kLeastMargin, visible.count / 2);
  refining_ =
      filter::Range{visible.first - margin, visible.count + 2 * margin}.overlap({0, timeline_.frames()});
  FilterRequest request = source_;
  request.signal = pictured_;
  request.scope = {refining_, kDetailBins};
  detailRunner_.start(request);
}

void SideRuns::measureSelection(bool settled) {
  selectionRunner_.stop();
  selection_.reset();
  if (source_.signal && settled && timeline_.selectsPart()) {
    FilterRequest request = source_;
    request.scope = {timeline_.selection(), 1};
    request.watched = true;
    selectionRunner_.start(request);
  }
  Q_EMIT selectionChanged();
}

void SideRuns::setGains(const filter::Gains& gains, std::size_t bins) {
  if (!source_.signal) return;
  nextResponse_ = {
      .bank = source_.bank, .sampleRate = source_.signal->sampleRate, .gains = gains, .bins = bins};
  startResponse();
}

// A run is never replaced by the next, or a fader that keeps moving would see none of them end.
void SideRuns::startResponse() {
  if (!nextResponse_ || responseRunner_.active()) return;
  MixResponseRequest request = *std::exchange(nextResponse_, std::nullopt);
  if (response_) request.equaliser = response_->equaliser;
  responseRunner_.start(request);
}

std::span<const double> SideRuns::powerGains() const {
  return response_ ? std::span<const double>(response_->powerGains) : std::span<const double>();
}

bool SideRuns::busy() const {
  return stillness_.isActive() || wholeRunner_.active() || detailRunner_.active() ||
         selectionRunner_.active() || responseRunner_.active();
}

}  // namespace ks::app
