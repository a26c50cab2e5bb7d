#include "ui/tour/scene.h"

#include <algorithm>

#include "ui/common/format.h"

namespace ks::ui {
namespace {

QString describeConsensus(const tour::Snapshot& snapshot) {
  if (snapshot.consensusChains <= 1) return "there is only one chain, so nothing to disagree on";
  const auto common = std::count_if(snapshot.consensus.begin(), snapshot.consensus.end(),
                                    [](const tour::SharedEdge& edge) { return edge.share > 0.9999F; });
  return QString("all %1 counted agree on %2 of %3")
      .arg(countOf(snapshot.consensusChains, "chain"), formatCount(static_cast<double>(common)),
           countOf(snapshot.consensus.size(), "edge"));
}

QString describeSpread(const tour::Snapshot& snapshot, const tour::Problem& problem) {
  const auto [shortest, longest] =
      std::minmax_element(snapshot.chainLengths.begin(), snapshot.chainLengths.end());
  return countOf(snapshot.chainLengths.size(), "chain") +
         (*shortest == *longest ? " at " : ", from " + lengthText(*shortest, problem) + " to ") +
         lengthText(*longest, problem);
}

}  // namespace

QString lengthText(double length, const tour::Problem& problem) {
  constexpr double kLongestInFull = 1e10;
  return std::abs(length) < kLongestInFull ? formatLength(length, problem.hasWholeLengths())
                                           : QString::number(length, 'g', 6);
}

QString lengthWithUnit(double length, const tour::Problem& problem) {
  const bool onEarth = problem.rule == tour::Rule::GreatCircle || problem.rule == tour::Rule::Geo;
  return lengthText(length, problem) +
         (onEarth ? " km" : (problem.matrix ? " in the matrix's unit" : " map units"));
}

Scene makeScene(View view, const tour::Problem& problem, const TimedSnapshot& timed,
                const RunHistory& history) {
  if (view == View::Best || !timed.snapshot) return {View::Best, timed.snapshot};
  const tour::Snapshot& now = *timed.snapshot;
  Scene scene{view, timed.snapshot};
  if (view == View::Changes && !history.snapshots().empty()) {
    const TimedSnapshot& earlier = history.before(timed);
    const std::vector<int>& then = earlier.snapshot->order;
    scene.added = edgesNotIn(now.order, then, !problem.route.open, !problem.isSymmetric());
    scene.removed = edgesNotIn(then, now.order, !problem.route.open, !problem.isSymmetric());
    scene.caption = QString("%1 in orange since %2; the old in grey")
                        .arg(countOf(scene.added.size(), "new edge"), formatDuration(1e3 * earlier.seconds));
  } else if (view == View::Hot && !now.chains.empty() && !now.chainLengths.empty()) {
    scene.caption = "one chain as it is, of length " + lengthWithUnit(now.chainLengths.front(), problem);
  } else if (view == View::Chains &&
             now.chains.size() >= std::clamp<std::size_t>(now.chainLengths.size(), 1, 2)) {
    scene.caption = QString("%1 of %2")
                        .arg(std::min<std::size_t>(kChainsShown, now.chains.size()))
                        .arg(countOf(now.chainLengths.size(), "chain"));
  } else if (view == View::Consensus && !now.consensus.empty()) {
    scene.caption = describeConsensus(now);
  } else if (view == View::Spread && !now.chainLengths.empty()) {
    scene.caption = describeSpread(now, problem);
  } else {
    return {View::Best, timed.snapshot, "only the best tour was recorded at this moment"};
  }
  return scene;
}

}  // namespace ks::ui
