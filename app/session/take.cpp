#include "app/session/take.h"

#include <set>

#include "app/session/run_rules.h"

namespace ks::app {
namespace {

/// The places of the pictures to keep: about `most`, evenly spread in time.
std::set<std::size_t> choosePictures(std::span<const TimedUpdate> moments, int most) {
  std::vector<std::size_t> all;
  std::set<std::size_t> kept;
  for (std::size_t index = 0; index < moments.size(); ++index) {
    if (moments[index].update.result) all.push_back(index);
    if (moments[index].reached) kept.insert(index);
  }
  if (std::ssize(all) <= most) return {all.begin(), all.end()};
  const double first = moments[all.front()].seconds;
  const double span = moments[all.back()].seconds - first;
  for (int share = 0; share + 1 < most; ++share) {
    const double due = first + span * share / (most - 1);
    kept.insert(*std::partition_point(all.begin(), all.end() - 1,
                                      [&](std::size_t index) { return moments[index].seconds < due; }));
  }
  kept.insert(all.back());
  return kept;
}

/// Lets about `most` of a take's items through, evenly, and always the last.
class Sieve {
 public:
  template <class Items>
  Sieve(std::span<const TimedUpdate> moments, Items Update::*items, std::size_t most) {
    for (const TimedUpdate& moment : moments) left_ += (moment.update.*items).size();
    stride_ = 1 + left_ / most;
  }

  template <class Item>
  void pass(const std::vector<Item>& from, std::vector<Item>& to) {
    for (const Item& item : from) {
      if (--left_ % stride_ == 0) to.push_back(item);
    }
  }

  void pass(const Series& from, Series& to) {
    for (std::size_t index = 0; index < from.size(); ++index) {
      if (--left_ % stride_ == 0) to.append(from, index, 1);
    }
  }

 private:
  std::size_t left_ = 0;
  std::size_t stride_ = 1;
};

}  // namespace

void foldTimings(Update& update, std::size_t most) {
  if (update.steps.size() > most) update.steps.resize(most);
  if (update.timings.size() <= most && update.folded.empty()) return;
  TimingTable sums;
  if (update.timings.size() > most) {
    sums.add(std::span(update.timings).subspan(most));
    update.timings.resize(most);
    update.timings.shrink_to_fit();
  }
  for (const TimingTable::Row& row : update.folded) sums.addRow(row);
  update.folded = sums.rows();
}

RunRecord abridged(const RunRecord& take, double seconds, int pictures, int timings) {
  constexpr std::size_t kMostPoints = 20'000;
  constexpr std::size_t kMostReadings = 200;
  constexpr int kMostPlainMoments = 200;
  const std::span moments(take.moments.begin(),
                          std::ranges::upper_bound(take.moments, seconds, {}, &TimedUpdate::seconds));
  const bool whole = moments.size() == take.moments.size();
  RunRecord result{take.request, {}, whole ? take.outcome : std::nullopt, take.again, take.ceilings};
  if (moments.empty()) return result;

  const std::set<std::size_t> kept = choosePictures(moments, pictures);
  Sieve curve(moments, &Update::curve, kMostPoints);
  Sieve memory(moments, &Update::memory, kMostReadings);
  const double longestGap = moments.back().seconds / std::min(kMostPlainMoments, 4 * pictures);
  std::size_t room = timings;
  Update merged;
  for (std::size_t index = 0; index < moments.size(); ++index) {
    const TimedUpdate& moment = moments[index];
    const Update& update = moment.update;
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    if (kept.contains(index)) merged.result = update.result;
    if (update.progress) merged.progress = update.progress;
    if (update.location) merged.location = update.location;
    append(merged.timings, update.timings);
    append(merged.steps, update.steps);
    append(merged.folded, update.folded);
    append(merged.warnings, update.warnings);
    curve.pass(update.curve, merged.curve);
    memory.pass(update.memory, merged.memory);
    merged.allocations.add(update.allocations);

    const bool due = result.moments.empty() || moment.seconds - result.seconds() >= longestGap;
    if (!due && !kept.contains(index) && index + 1 < moments.size()) continue;
    foldTimings(merged, room);
    room -= merged.timings.size();
    result.moments.push_back({moment.seconds, std::exchange(merged, {}), moment.reached});
  }
  return result;
}

int affordablePictures(const RunRecord& take, std::size_t bytes, int most) {
  Shared last;
  for (const TimedUpdate& moment : take.moments) last = moment.update.result ? moment.update.result : last;
  const std::size_t each = workbenchOf(take.request)->runs.bytesOf(last);
  return static_cast<int>(std::clamp<std::size_t>(bytes / (1 + each), 1, most));
}

std::optional<RunLocation> RunRecord::location() const {
  for (const TimedUpdate& moment : moments) {
    if (moment.update.location) return moment.update.location;
  }
  return std::nullopt;
}

const Origin* originOf(const Origins& origins, const Input& input) {
  const auto found = std::ranges::find(origins, input, &Origin::input);
  return found == origins.end() ? nullptr : &*found;
}

}  // namespace ks::app
