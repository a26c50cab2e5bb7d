#include "ui/warps/step_wording.h"

#include <algorithm>

#include "ui/common/format.h"
#include "ui/warps/access_wording.h"

namespace ks::ui {
namespace {

/// "All 32 lanes run", "5 lanes run", "One lane runs".
QString lanesDo(warps::Mask lanes, const QString& verb) {
  const int count = std::popcount(lanes);
  if (count == 1) return "One lane " + verb + "s";
  return QString("%1%2 lanes %3").arg(count == warps::kLanes ? "All " : "", formatCount(count), verb);
}

/// Why the other lanes take no part.
QString idleSentence(const WarpScene& scene) {
  const warps::Step& step = scene.step();
  const auto threads = static_cast<int>(std::min<std::int64_t>(
      warps::kLanes, scene.result->launch.block.count() - std::int64_t{scene.trace->warp} * warps::kLanes));
  const int alive = std::popcount(step.alive | step.active);
  QStringList parts;
  const auto add = [&parts](int count, const char* one, const char* several) {
    if (count > 0) parts << formatCount(count) + (count == 1 ? one : several);
  };
  add(alive - std::popcount(step.active), " waits on another path", " wait on another path");
  add(threads - alive, " has left the kernel", " have left the kernel");
  add(warps::kLanes - threads, " has no thread, as the block ends", " have no thread, as the block ends");
  return parts.isEmpty() ? QString() : " The rest are idle: " + parts.join(", and ") + ".";
}

StepWords wordsOfAccess(const WarpScene& scene) {
  const warps::Access& access = *scene.access();
  const warps::Result& result = *scene.result;
  const warps::Cost& cost = access.cost;
  StepWords words{
      accessSentence(access, result, strideDoubles(*scene.trace, scene.step())), {}, {}, &Theme::green};
  if (mixesSpaces(access, result)) return {words.sentence, "Mixed", "several requests"};
  if (access.space == warps::Space::Global) {
    words.figure = countOf(cost.actual, "sector");
    words.remark = "the fewest";
  } else if (access.space == warps::Space::Constant) {
    words.figure = countOf(cost.actual, "address", "addresses");
    words.remark = "in one turn";
  } else if (access.space == warps::Space::Shared && access.kind != warps::Access::Kind::Atomic) {
    words.figure = countOf(cost.actual, "wavefront");
    words.remark = "no conflict";
  } else {
    return {words.sentence, access.space == warps::Space::Local ? "Local" : "Atomic", "one request"};
  }
  if (access.kind == warps::Access::Kind::Atomic) words = {words.sentence, words.figure, "atomic"};
  if (wasteOf(access) > 0) {
    words.remark =
        access.space == warps::Space::Constant ? "one at a time" : formatCount(cost.ideal) + " would do";
    words.tone = &Theme::warm;
  }
  return words;
}

StepWords wordsOfBranch(const WarpScene& scene) {
  const warps::Step& step = scene.step();
  const int jumping = std::popcount(step.taken);
  const int staying = std::popcount(step.active) - jumping;
  if (diverges(step)) {
    return {QString("The warp diverges: %1 %2, and %3 %4. While one group runs, the other is idle.")
                .arg(countOf(staying, "lane"), sideText(scene, false, staying == 1), formatCount(jumping),
                     sideText(scene, true, jumping == 1)),
            QString("%1 + %2 lanes").arg(staying).arg(jumping), "divergent", &Theme::warm};
  }
  const int count = jumping + staying;
  const QString side = sideText(scene, jumping > 0, count == 1);
  return {count == 1 ? QString("The one active lane %1.").arg(side) + idleSentence(scene)
                     : QString("All %1 %2lanes %3, so this branch does not split them.")
                           .arg(formatCount(count), count == warps::kLanes ? "" : "active ", side),
          countOf(count, "lane"), "one way"};
}

StepWords wordsOfBarrier(const WarpScene& scene) {
  const QString arrive = lanesDo(scene.step().active, "reach").replace("reachs", "reaches");
  if (syncsWarpOnly(scene))
    return {arrive + " a barrier that holds only lanes of this warp.", "Barrier", "for the warp"};
  const int warps = scene.result->launch.warpsInBlock();
  return {
      arrive + (warps == 1
                    ? QString(" a barrier, but the block has no other warp to wait for.")
                    : QString(" a barrier, and none of the block's %1 warps goes on until the others have "
                              "arrived or ended.")
                          .arg(warps)),
      "Barrier", "for " + countOf(warps, "warp")};
}

QString shuffleSentence(const WarpScene& scene) {
  const warps::Step& step = scene.step();

  const std::vector<int> lanes = lanesIn(step.active);
  std::vector<int> moved;
  std::ranges::copy_if(lanes, std::back_inserter(moved),
                       [&](int lane) { return scene.giverOf(lane) != lane; });
  if (moved.empty()) return "In this shuffle each lane keeps its own value.";

  const int first = moved.front();
  const int source = scene.giverOf(first);
  const auto all = [](const std::vector<int>& some, const auto& test) {
    return std::ranges::all_of(some, test);
  };
  QString whose = moved.size() == 1 ? "the value of another lane" : "the values of other lanes";
  if (all(moved, [&](int lane) { return scene.giverOf(lane) == source; })) {
    whose = QString("the value of lane %1").arg(source);
  } else if (all(moved, [&](int lane) { return scene.giverOf(lane) - lane == source - first; })) {
    whose = QString("the value of the lane %1 %2")
                .arg(std::abs(source - first))
                .arg(source > first ? "higher" : "lower");
  } else if (all(moved, [&](int lane) { return (scene.giverOf(lane) ^ lane) == (source ^ first); })) {
    whose = QString("the value of the lane whose number is theirs XOR %1").arg(source ^ first);
  }
  const auto keeping = static_cast<int>(lanes.size() - moved.size());
  return QString("In this shuffle %1 %2 %3, from register to register.")
             .arg(countOf(moved.size(), "lane"), moved.size() == 1 ? "takes" : "take", whose) +
         (keeping == 0   ? QString()
          : keeping == 1 ? " One keeps its own."
                         : QString(" %1 keep their own.").arg(keeping));
}

StepWords wordsOfStep(const WarpScene& scene) {
  const warps::Step& step = scene.step();
  if (scene.access() != nullptr) return wordsOfAccess(scene);
  const QString lanes = countOf(std::popcount(step.active), "lane");
  const bool full = step.active == warps::kAllLanes;
  switch (step.kind) {
    case warps::Step::Kind::Access:
      return {"The condition of this access holds for no lane, so it touches no memory.", "No lanes",
              "no request"};
    case warps::Step::Kind::Branch:
      return wordsOfBranch(scene);
    case warps::Step::Kind::Barrier:
      return wordsOfBarrier(scene);
    case warps::Step::Kind::Exchange:
      if (step.shuffle >= 0) return {shuffleSentence(scene), "Shuffle", "no memory"};
      return {lanesDo(step.active, "take") + " part in an exchange within the warp, which touches no memory.",
              "Exchange", "no memory"};
    case warps::Step::Kind::Call:
      return {lanesDo(step.active, "call") + " a function." + idleSentence(scene), lanes, "a call"};
    case warps::Step::Kind::Exit:
      return {lanesDo(step.active, "come") + " to the end." + idleSentence(scene), lanes, "the end"};
    case warps::Step::Kind::Compute:
      break;
  }
  return {lanesDo(step.active, "run") + " this instruction" +
              (full ? " together, each on its own registers." : ".") + idleSentence(scene),
          lanes, full ? "none idle" : formatCount(warps::kLanes - std::popcount(step.active)) + " idle",
          full ? &Theme::text : &Theme::warm};
}

}  // namespace

StepWords wordsOf(const WarpScene& scene) {
  if (const warps::Fault* fault = scene.faultAt(scene.index))
    return {text(fault->message), "Fault", warps::nameOf(fault->kind), &Theme::rose};
  StepWords words = wordsOfStep(scene);
  if (const warps::Access* access = scene.access(); access != nullptr && access->faulty != 0) {
    QStringList kinds;
    for (const warps::Fault& fault : scene.result->report.faults)
      if (fault.line == scene.step().line) kinds << warps::nameOf(fault.kind);
    kinds.removeDuplicates();
    if (strayLanes(*access, *scene.result) == 0)
      words.sentence += " " + lanesDo(access->faulty, "repeat") + " a fault that was first found elsewhere.";
    return {words.sentence, "Fault", kinds.size() == 1 ? kinds.front() : QString(), &Theme::rose};
  }
  return words;
}

QString laneText(const WarpScene& scene, int lane) {
  const warps::Step& step = scene.step();
  const warps::Dim3& block = scene.result->launch.block;
  const int thread = scene.trace->warp * warps::kLanes + lane;
  if (thread >= block.count()) return QString("Lane %1 has no thread").arg(lane);
  const QString who = QString("Lane %1, thread %2, ").arg(formatCount(lane), placeText(block, thread));
  if (!hasLane(step.active, lane))
    return who + (hasLane(step.alive, lane) ? "waits on another path" : "has left the kernel");
  if (step.kind == warps::Step::Kind::Branch) return who + sideText(scene, hasLane(step.taken, lane), true);
  if (step.shuffle >= 0) {
    const int source = scene.giverOf(lane);
    return who + (source == lane ? "keeps its own value" : QString("takes the value of lane %1").arg(source));
  }
  if (step.kind != warps::Step::Kind::Access) return who + "is active";

  const warps::Access* access = scene.access();
  if (access == nullptr || !hasLane(access->lanes, lane)) return who + "skips this access";
  const QString address = addressText(*access, lane, *scene.result);
  if (hasLane(strayLanes(*access, *scene.result), lane)) return who + "is out of bounds at " + address;
  if (hasLane(misalignedLanes(*access, *scene.result), lane)) return who + "is misaligned at " + address;
  const QString value = valueText(*access, lane, *scene.result);
  if (access->kind == warps::Access::Kind::Atomic)
    return who + QString("updates %1, which was %2").arg(address, value);
  return who + QString("%1 %2 = %3")
                   .arg(access->kind == warps::Access::Kind::Load ? "reads" : "writes", address, value);
}

QString placeText(const warps::Dim3& size, int index) {
  const warps::Dim3 place = size.placeOf(index);
  if (size.z > 1) return QString("(%1, %2, %3)").arg(place.x).arg(place.y).arg(place.z);
  return size.y > 1 ? QString("(%1, %2)").arg(place.x).arg(place.y) : QString::number(index);
}

QString sideText(const WarpScene& scene, bool jumping, bool one) {
  const warps::Step& step = scene.step();
  const warps::Mask lanes = jumping ? step.taken : step.active & ~step.taken;
  const int line = scene.nextLineOf(lanes);
  const QString go = one ? "goes" : "go";
  // Of a switch, the trace sets only one group apart.
  if (!jumping && scene.instruction().contains("brx")) return go + " other ways";
  if (line == 0 || line == scene.nextLineOf(step.active & ~lanes))
    return jumping ? (one ? "jumps" : "jump") : go + " straight on";
  return QString(line == step.line ? "%1 on in line %2" : "%1 to line %2").arg(go, QString::number(line));
}

bool syncsWarpOnly(const WarpScene& scene) {
  return scene.instruction().contains("bar.warp");
}

}  // namespace ks::ui
