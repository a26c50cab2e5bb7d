#include "app/session/thinner.h"

#include <cmath>

#include "gpu/runtime/portable.h"

namespace ks::app {
namespace {

constexpr double kShortestGap = 0.025;  ///< seconds between moments
constexpr double kGapShare = 0.01;      ///< of the run so far, once that is longer
constexpr std::int64_t kMostWholePoints = 10'000;
constexpr std::int64_t kMostBins = 2048;

/// The bytes for a short run's passing pictures.
double budgetFor(const Request& request) {
  if (const auto* training = std::get_if<TrainRequest>(&request))
    return training->pace.epochsPerSecond ? 240e3 : 30e3;
  if (std::holds_alternative<TourRequest>(request)) return 90e3;
  return std::holds_alternative<FilterRequest>(request) ? 30e3 : 4e6;  // a race's only add to each other
}

std::int64_t timingsFor(const Request& request) {
  const auto* race = std::get_if<RaceRequest>(&request);
  const bool charted =
      race != nullptr ? race->knob != nullptr : std::holds_alternative<LadderRequest>(request);
  return charted ? kMostChartedTimings : kMostRecordedTimings;
}

template <class Value>
void append(std::vector<Value>& list, std::vector<Value>& more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

void mergeBins(filter::BandResult& result, const filter::Overview& fine, std::int64_t factor) {
  const std::int64_t bins = std::ssize(result.waveform);
  std::vector<filter::Extent> waveform(divideUp(bins, factor));
  std::vector<float> power(waveform.size());
  const auto framesIn = [&fine](std::int64_t first, std::int64_t count) {
    return static_cast<float>(std::min(count * fine.binFrames, fine.frames - first * fine.binFrames));
  };
  for (std::int64_t bin = 0; bin < bins; ++bin) {
    waveform[bin / factor].include(result.waveform[bin].low, result.waveform[bin].high);
    power[bin / factor] += result.power[bin] * (framesIn(bin, 1) / framesIn(bin - bin % factor, factor));
  }
  result.waveform = std::move(waveform);
  result.power = std::move(power);
}

/// About a bin for each pixel is enough, since a zoom filters its range again.
Picture withFewerBins(const Picture& picture) {
  const auto* held = std::get_if<std::shared_ptr<const filter::Snapshot>>(&picture);
  if (held == nullptr || (*held)->overview->bins() <= kMostBins) return picture;
  const filter::Overview& fine = *(*held)->overview;
  const std::int64_t factor = divideUp(fine.bins(), kMostBins);
  auto overview = std::make_shared<filter::Overview>(fine);
  overview->binFrames *= factor;
  overview->waveform.clear();

  auto snapshot = std::make_shared<filter::Snapshot>(**held);
  snapshot->overview = std::move(overview);
  const auto mergeAll = [&](filter::BandResult& input, std::vector<filter::BandResult>& bands) {
    mergeBins(input, fine, factor);
    for (filter::BandResult& band : bands) mergeBins(band, fine, factor);
  };
  mergeAll(snapshot->input, snapshot->bands);
  if (snapshot->weighted) mergeAll(snapshot->weighted->input, snapshot->weighted->bands);
  return std::shared_ptr<const filter::Snapshot>(std::move(snapshot));
}

}  // namespace

Thinner::Thinner(const Request& request, Sink sink)
    : sink_(std::move(sink)),
      timingsLeft_(timingsFor(request)),
      stepsLeft_(timingsLeft_ / 4),
      pictureBudget_(budgetFor(request)) {}

// A moment waits for the next, since only then is it known not to be the last.
void Thinner::add(Moment moment) {
  const bool firstPicture = pictures_ == 0 && unwritten_;
  if (waiting_ &&
      (firstPicture || seconds_ - writtenSeconds_ >= std::max(kShortestGap, kGapShare * seconds_)))
    write(Detail::Passing);
  const bool begins = !placed_ && moment.update.venue;
  placed_ = placed_ || begins;
  merge(std::move(moment));
  if (waiting_->reached) {
    write(Detail::Rested);
  } else if (begins) {
    write(Detail::Passing);
  }
}

void Thinner::rest() {
  if (waiting_) write(Detail::Passing);
}

void Thinner::end() {
  if (waiting_ || picture_.index() != 0) write(Detail::Last);
}

void Thinner::merge(Moment moment) {
  Moment& whole = waiting_ ? *waiting_ : waiting_.emplace();
  Update& update = whole.update;
  Update& news = moment.update;
  seconds_ = std::max(seconds_, moment.seconds);
  whole.reached = moment.reached;
  if (news.picture.index() != 0) {
    picture_ = std::move(news.picture);
    unwritten_ = true;
  }
  if (news.progress) {
    share_ = std::max(share_, std::min(news.progress->share, 1.0));
    update.progress = std::move(news.progress);
  }
  if (news.venue) update.venue = std::move(news.venue);
  append(update.curve, news.curve);
  append(update.learningCurve, news.learningCurve);
  append(update.warnings, news.warnings);
  update.allocations.add(news.allocations);
  if (update.memory.size() > 1) update.memory.pop_back();
  if (!news.memory.empty()) update.memory.push_back(news.memory.front());
  if (news.memory.size() > 1) update.memory.push_back(news.memory.back());

  // The first timings are kept, and not a choice from all, whose gaps would look like idle time.
  const std::int64_t kept = std::min(timingsLeft_, std::ssize(news.timings));
  folded_.add(std::span(news.timings).subspan(kept));
  for (const TimingTable::Row& sums : news.folded) folded_.addRow(sums);
  news.timings.resize(kept);
  news.steps.resize(timingsLeft_ > 0 ? std::min(stepsLeft_, std::ssize(news.steps)) : 0);
  timingsLeft_ -= kept;
  stepsLeft_ -= std::ssize(news.steps);
  append(update.timings, news.timings);
  append(update.steps, news.steps);
}

/// Steps are counted by their points, so none is left out. Late in a long run they repeat a few.
void Thinner::thinCurve(std::vector<tour::CurvePoint>& curve) {
  constexpr std::size_t kFew = 8;
  points_ += std::ssize(curve);
  if (points_ <= kMostWholePoints) return;
  const std::size_t stride = divideUp(curve.size(), kFew);
  for (std::size_t index = 0; index < curve.size(); ++index)
    curve[index] = curve[std::min(curve.size(), (index / stride + 1) * stride) - 1];
}

// The room opens as the run gets on, early more quickly than late, and as much again whenever its length
// doubles. Pictures that are large get more.
bool Thinner::hasRoomForPicture() const {
  if (pictures_ == 0) return true;
  const double usual = pictureBytes_ / static_cast<double>(pictures_);
  const double doublings = std::log2(1 + seconds_ / 30);
  return pictureBytes_ <
         pictureBudget_ * std::pow(share_, 0.75) + std::max(pictureBudget_, 4 * usual) * doublings;
}

void Thinner::write(Detail detail) {
  Moment moment = std::exchange(waiting_, std::nullopt).value_or(Moment());
  moment.seconds = writtenSeconds_ = seconds_;
  moment.update.folded = std::exchange(folded_, {}).rows();
  thinCurve(moment.update.curve);
  const bool shows = detail == Detail::Passing ? unwritten_ && hasRoomForPicture() : picture_.index() != 0;
  if (shows) moment.update.picture = withFewerBins(picture_);
  const qint64 bytes = sink_(moment, detail);
  if (!shows) return;
  unwritten_ = false;
  ++pictures_;
  if (detail == Detail::Passing) pictureBytes_ += static_cast<double>(bytes);
}

}  // namespace ks::app
