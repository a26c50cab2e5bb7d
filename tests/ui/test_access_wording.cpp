// The sentence about an access, and the picture that must agree with it.

#include <QRegularExpression>
#include <algorithm>
#include <functional>
#include <limits>
#include <set>

#include "gpu/runtime/random.h"
#include "tests/support/suite.h"
#include "ui/warps/access_wording.h"
#include "ui/warps/lane_diagram.h"

using namespace ks;
using namespace ks::ui;
using Kind = warps::Access::Kind;

namespace {

enum { kIn, kMatrix, kTile, kTaps, kStack };

warps::Result arrays() {
  warps::Result result;
  result.launch.buffers = {{.name = "in"}, {.name = "m", .type = warps::Buffer::Type::Int, .columns = 64}};
  result.report.arrays = {{"in", warps::Space::Global, 1 << 16},
                          {"m", warps::Space::Global, 1 << 14},
                          {"tile", warps::Space::Shared, 1 << 15},
                          {"taps", warps::Space::Constant, 256},
                          {"stack", warps::Space::Local, 256}};
  return result;
}

/// `element` gives each lane's float.
warps::Access accessTo(int array, const std::function<int(int)>& element, Kind kind = Kind::Load,
                       int bytes = 4, warps::Mask lanes = warps::kAllLanes) {
  warps::Access access{
      .kind = kind, .space = arrays().report.arrays[array].space, .bytes = bytes, .lanes = lanes};
  access.arrays.fill(array);
  for (int lane = 0; lane < warps::kLanes; ++lane) access.offsets[lane] = std::int64_t{4} * element(lane);
  const bool store = kind != Kind::Load;
  if (access.space == warps::Space::Global)
    access.cost = warps::globalCost(access.offsets, lanes, bytes, store);
  if (access.space == warps::Space::Shared)
    access.cost = warps::sharedCost(access.offsets, lanes, bytes, store);
  if (access.space == warps::Space::Constant) access.cost = warps::constantCost(access.offsets, lanes, bytes);
  return access;
}

std::function<int(int)> stride(int step, int first = 0) {
  return [=](int lane) { return first + step * lane; };
}

QString said(const warps::Access& access) {
  return accessSentence(access, arrays());
}

LaneDiagram diagramOf(const warps::Access& access, const QRectF& room) {
  const warps::Step step{
      .kind = warps::Step::Kind::Access, .active = access.lanes, .alive = warps::kAllLanes, .access = 0};
  const warps::Trace trace{.totalSteps = 1, .steps = {step}, .accesses = {access}};
  return {{std::make_shared<const warps::Result>(arrays()), std::make_shared<const warps::Trace>(trace)},
          room};
}

/// Strides, rows, offsets and noise, for any lanes.
warps::Access randomAccess(Random& random, int array) {
  const int words = 1 << random.below(3);
  const int first = random.below(2) * random.below(40);
  const int step = random.below(2) != 0 ? random.below(3) : 1 << random.below(6);
  const int run = 1 << random.below(6);
  const int noise = random.below(4) == 0 ? 50 : 1;
  const warps::Mask lanes = random.below(2) != 0
                                ? warps::kAllLanes
                                : warps::kAllLanes >> random.below(32) & ~(2U << random.below(31));
  return accessTo(
      array,
      [&](int lane) { return words * (first + lane % run * step + lane / run * 48 + random.below(noise)); },
      random.below(2) != 0 ? Kind::Load : Kind::Store, 4 * words, lanes);
}

/// The number that `pattern` captures, or -1.
int numberIn(const QString& sentence, const char* pattern) {
  const QRegularExpressionMatch match = QRegularExpression(pattern).match(sentence);
  return match.hasMatch() ? match.captured(1).remove(',').toInt() : -1;
}

}  // namespace

class TestAccessWording : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void globalPatternsAreNamed() {
    QCOMPARE(
        said(accessTo(kIn, stride(1))),
        "The lanes read 32 neighbouring elements of `in`, so 128 bytes take 4 sectors, the fewest possible.");
    QCOMPARE(said(accessTo(kIn, stride(-1, 31))), said(accessTo(kIn, stride(1))));
    QCOMPARE(said(accessTo(kIn, stride(2))),
             "The lanes read `in` 2 elements apart, so 128 bytes take 8 sectors where 4 would do.");
    QCOMPARE(said(accessTo(kIn, stride(1, 1))),
             "The lanes read 32 neighbouring elements of `in` but start 4 bytes past a sector's edge, so 128 "
             "bytes take 5 sectors where 4 would do.");
    QCOMPARE(said(accessTo(kIn, stride(0, 3))), "All 32 lanes read `in[3]`, so one sector serves them all.");
    QCOMPARE(said(accessTo(kIn, stride(4), Kind::Load, 16)),
             "The lanes read 32 neighbouring 16-byte pieces of `in`, so 512 bytes take 16 sectors, the "
             "fewest possible.");
    QCOMPARE(said(accessTo(kMatrix, stride(64), Kind::Store)),
             "The lanes write down a column of `m`, 64 elements apart, so 128 bytes take 32 sectors where 4 "
             "would do.");
    QCOMPARE(said(accessTo(kMatrix, [](int lane) { return lane / 4 * 64 + lane % 4; })),
             "The lanes read `m` in 8 runs of 4 elements, a row apart, so 128 bytes take 8 sectors where 4 "
             "would do.");
    QCOMPARE(
        said(accessTo(kIn, [](int lane) { return 8 * lane * lane; })),
        "The lanes read `in` at 32 unevenly spread places, so 128 bytes take 32 sectors where 4 would do.");
    QCOMPARE(said(accessTo(kIn, stride(1), Kind::Store, 4, 1 << 5)),
             "One lane writes `in[5]`, which takes a whole sector of 32 bytes.");
    QCOMPARE(said(accessTo(kIn, stride(0), Kind::Atomic)),
             "All 32 lanes update `in[0]`, so one sector serves them all. Being atomic, they take turns.");
  }

  void banksAreExplained() {
    QCOMPARE(said(accessTo(kTile, stride(32))),
             "The lanes read `tile` 32 elements apart, so 32 words fall in one bank: a 32-way conflict, "
             "which takes 32 wavefronts where 1 would do. "
             "Padded to 33 elements apart, they would not conflict.");
    QCOMPARE(said(accessTo(kTile, stride(2))),
             "The lanes read `tile` 2 elements apart, so 2 words fall in one bank: a 2-way conflict, which "
             "takes 2 wavefronts where 1 would do.");
    QCOMPARE(said(accessTo(kTile, stride(33))),
             "The lanes read `tile` 33 elements apart: an odd stride puts each word in a bank of its own, so "
             "one wavefront serves them all.");
    QCOMPARE(said(accessTo(kTile, stride(0, 7))),
             "All 32 lanes read `tile[7]`, which is broadcast to them in one wavefront.");
    // Down two columns of a 16 × 16 tile, where one more float would not be enough.
    QVERIFY(said(accessTo(kTile, [](int lane) {
              return lane % 16 * 16 + lane / 16;
            })).endsWith("Padded to 18 elements apart, they would not conflict."));
    QVERIFY(said(accessTo(kTile, stride(4), Kind::Load, 16)).contains("no conflict"));
  }

  void aReductionIsNotToldToPad() {
    warps::Trace trace;
    for (const auto& [line, step] : {std::pair(5, 4), std::pair(5, 8), std::pair(9, 16), std::pair(9, 16)}) {
      trace.steps.push_back({.line = line, .access = static_cast<int>(trace.accesses.size())});
      trace.accesses.push_back(accessTo(kTile, stride(step)));
    }
    const auto sentence = [&](int step) {
      return accessSentence(trace.accesses[step], arrays(), strideDoubles(trace, trace.steps[step]));
    };
    for (const int step : {0, 1})
      QVERIFY(sentence(step).endsWith("rather than pad, give neighbouring lanes neighbouring elements."));
    QVERIFY(sentence(2).endsWith("Padded to 17 elements apart, they would not conflict."));
  }

  void constantAndLocalMemoryAreExplained() {
    QCOMPARE(said(accessTo(kTaps, stride(0, 2))),
             "All 32 lanes read `taps[2]`, which constant memory broadcasts to them at once.");
    QVERIFY(said(accessTo(kTaps, stride(1))).endsWith("serves those 32 addresses one after another."));
    QVERIFY(said(accessTo(kStack, [](int lane) {
              return lane % 3;
            })).contains("its own copy, at 3 different places in local memory"));
  }

  void badAddressesHaveNoCost() {
    QCOMPARE(said(accessTo(kTaps, stride(1, 33))),
             "Lane 31 reaches for `taps[64]`, which goes past the last of its 64 elements.");
    QCOMPARE(said(accessTo(kTaps, stride(1, -2))),
             "Lane 0 reaches for `taps[−2]`, which goes before the first of its 64 elements. In all, 2 lanes "
             "are out of bounds.");
    QCOMPARE(said(accessTo(kIn, stride(4, 1), Kind::Load, 16)),
             "Lane 0 reaches for 16 bytes at `in[1]`, but their address must be a multiple of 16.");
  }

  void valuesTakeTheirBuffersTypes() {
    const auto bitsOf = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value)}; };
    warps::Access access = accessTo(kIn, stride(4), Kind::Load, 16);
    access.valueBytes = 8;
    access.values[1] = {bitsOf(1) | bitsOf(-2.5F) << 32, bitsOf(3)};
    QCOMPARE(valueText(access, 1, arrays()), "(1, −2.5, 3, 0)");
    for (const auto& [array, expected] :
         {std::pair(kMatrix, "1065353216"), std::pair(kTile, "0x3f800000 (1 as a float)")}) {
      access = accessTo(array, stride(1));
      access.values[0] = {bitsOf(1)};
      QCOMPARE(valueText(access, 0, arrays()), expected);
    }
  }

  void everyNumberInASentenceIsTrue() {
    Random random(19);
    for (int trial = 0; trial < 2000; ++trial) {
      const warps::Access access = randomAccess(random, trial % 2 == 0 ? kIn : kTile);
      std::set<std::int64_t> places;
      std::set<std::int64_t> sectors;
      std::array<int, warps::kBanks> words{};
      for (const int lane : lanesIn(access.lanes)) places.insert(access.offsets[lane] / 4);
      for (const std::int64_t place : places) {
        sectors.insert(place / 8);
        ++words[place % warps::kBanks];
      }
      const QString sentence = said(access);
      const auto holds = [&](const char* pattern, std::int64_t truth) {
        const int number = numberIn(sentence, pattern);
        return number < 0 || number == truth;
      };
      const std::int64_t span = *places.rbegin() - *places.begin();
      const int runs = numberIn(sentence, R"(in (\d+) runs)");
      const int length = runs > 0 ? numberIn(sentence, R"(runs of (\d+))") : 1;
      const std::int64_t gaps = std::max<std::int64_t>(1, std::ssize(places) / length - 1);
      QVERIFY2(holds(R"((\d+) active lanes)", std::popcount(access.lanes)) &&
                   holds(R"(take (\d+) sector)", std::ssize(sectors)) &&
                   holds(R"(so (\d+) bytes)", std::ssize(places) * access.bytes) &&
                   holds(R"(at (\d+) (unevenly|places))", std::ssize(places)) &&
                   holds(R"((\d+) neighbouring)", span * 4 / access.bytes + 1) &&
                   holds(R"((\d+)-way)", std::ranges::max(words)) &&
                   holds(R"((?<!Padded to )\b(\d+) elements apart)",
                         (span - (length - 1) * access.bytes / 4) / gaps) &&
                   holds(R"((?<!Padded to )(?<!,)\b([\d,]+) bytes apart)",
                         (4 * span - std::int64_t{length - 1} * access.bytes) / gaps) &&
                   holds(R"(start (\d+) bytes past)", *places.begin() % 8 * 4) &&
                   (runs < 0 || std::int64_t{runs} * length == std::ssize(places)),
               qPrintable(sentence));
      if (sentence.contains("bank of its own") || sentence.contains("no two words"))
        QCOMPARE(std::ranges::max(words), 1);
    }
  }

  void everyLanePointsAtItsOwnBytesWithinThePicture() {
    Random random(7);
    const QRectF room(0, 0, 520, 100);
    for (int trial = 0; trial < 300; ++trial) {
      warps::Access access = randomAccess(random, trial % 5);
      if (trial % 7 == 0)
        access.offsets[0] = trial % 2 == 0 ? std::numeric_limits<std::int64_t>::min()
                                           : std::numeric_limits<std::int64_t>::max();
      if (trial % 11 == 0) access.arrays[0] = -1;
      const LaneDiagram diagram = diagramOf(access, room);
      QVERIFY(!said(access).isEmpty());
      QCOMPARE(std::ssize(diagram.links), std::popcount(access.lanes));
      for (const LaneDiagram::Box& box : diagram.boxes)
        QVERIFY(box.rect.isValid() && room.adjusted(-2, 0, 2, 1).contains(box.rect));
      for (const LaneDiagram::Link& link : diagram.links) {
        QVERIFY(std::ranges::any_of(diagram.boxes, [&](const LaneDiagram::Box& box) {
          return hasLane(box.lanes, link.lane) && box.rect.top() >= link.to.y() &&
                 std::abs(box.rect.center().x() - link.to.x()) < 0.01;
        }));
      }
    }
  }

  void thePictureHasTheSectorsAndWavefrontsOfTheCost() {
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
      const warps::Access access = randomAccess(random, trial % 2 == 0 ? kIn : kTile);
      std::set<QString> units;
      for (const LaneDiagram::Box& box : diagramOf(access, {0, 0, 700, 200}).boxes)
        if (box.tip.contains("go together") || box.tip.startsWith("Wavefront")) units.insert(box.tip);
      QCOMPARE(std::ssize(units), access.cost.actual);
    }
  }
};

KS_SUITE(TestAccessWording)
#include "test_access_wording.moc"
