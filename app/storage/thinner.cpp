
#include "app/storage/thinner.h"

#include <cmath>

#include "app/session/run_rules.h"
#include "gpu/runtime/portable.h"

namespace ks::app {
namespace {

constexpr double kShortestGap = 0.025;  ///< seconds between moments
constexpr double kGapShare = 0.01;      ///< of the run so far, once that is longer
constexpr std::int64_t kMostWholePoints = 10'000;
/// The bytes for a short run's passing pictures. A race's only add to each other.
double budgetFor(const Request& request) {
  const Codec& codec = workbenchOf(request)->codec;
  return request.type() == codec.kinds.front().blank.type() ? codec.passingBytes(request) : 4e6;
}

std::int64_t timingsFor(const Request& request) {
  const std::optional<Slot> slot = slotOf(request);
  return slot == Slot::Sweep || slot == Slot::Ladder ? kMostChartedTimings : kMostRecordedTimings;
}

template <class Value>
void append(std::vector<Value>& list, std::vector<Value>& more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace

Thinner::Thinner(const Request& request, Sink sink)
    : codec_(workbenchOf(request)->codec),
      sink_(std::move(sink)),
      timingsLeft_(timingsFor(request)),
      stepsLeft_(timingsLeft_ / 4),
      pictureBudget_(budgetFor(request)) {}

// A moment waits for the next, since only then is it known not to be the last.
void Thinner::add(TimedUpdate moment) {
  const bool firstPicture = pictures_ == 0 && unwritten_;
  if (waiting_ &&
      (firstPicture || seconds_ - writtenSeconds_ >= std::max(kShortestGap, kGapShare * seconds_)))
    write(Detail::Passing);
  const bool begins = !placed_ && moment.update.location;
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
  if (waiting_ || picture_) write(Detail::Last);
}

void Thinner::merge(TimedUpdate moment) {
  TimedUpdate& whole = waiting_ ? *waiting_ : waiting_.emplace();
  Update& update = whole.update;
  Update& news = moment.update;
  seconds_ = std::max(seconds_, moment.seconds);
  whole.reached = moment.reached;
  if (news.result) {
    picture_ = std::move(news.result);
    unwritten_ = true;
  }
  if (news.progress) {
    share_ = std::max(share_, std::min(news.progress->share, 1.0));
    update.progress = std::move(news.progress);
  }
  if (news.location) update.location = std::move(news.location);
  update.curve.append(news.curve);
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
void Thinner::thinCurve(Series& curve) {
  constexpr std::size_t kFew = 8;
  points_ += std::ssize(curve);
  if (!codec_.thinsCurve || points_ <= kMostWholePoints) return;
  const std::size_t stride = divideUp(curve.size(), kFew);
  Series few;
  for (std::size_t index = 0; index < curve.size(); ++index)
    few.append(curve, std::min(curve.size(), (index / stride + 1) * stride) - 1, 1);
  curve = std::move(few);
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
  TimedUpdate moment = std::exchange(waiting_, std::nullopt).value_or(TimedUpdate());
  moment.seconds = writtenSeconds_ = seconds_;
  moment.update.folded = std::exchange(folded_, {}).rows();
  thinCurve(moment.update.curve);
  const bool shows =
      detail == Detail::Passing ? unwritten_ && hasRoomForPicture() : static_cast<bool>(picture_);
  if (shows) moment.update.result = codec_.compacted(picture_);
  const qint64 bytes = sink_(moment, detail);
  if (!shows) return;
  unwritten_ = false;
  ++pictures_;
  if (detail == Detail::Passing) pictureBytes_ += static_cast<double>(bytes);
}

}  // namespace ks::app
