#include "ui/warps/access_wording.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/warps/warp_scene.h"

namespace ks::ui {
namespace {

/// How the distinct addresses of a request lie in one array.
struct AddressPattern {
  enum class Shape { One, Contiguous, Strided, Rows, Scattered };

  Shape shape = Shape::Scattered;
  int places = 0;
  int runs = 0;            ///< of neighbours, all of one length
  std::int64_t first = 0;  ///< the least offset
  std::int64_t pitch = 0;  ///< in bytes, from each run to the next
};

AddressPattern patternOf(const warps::Access& access) {
  std::vector<std::int64_t> offsets;
  for (const int lane : lanesIn(access.lanes)) offsets.push_back(access.offsets[lane]);
  std::ranges::sort(offsets);
  offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
  const auto places = static_cast<int>(offsets.size());
  AddressPattern pattern{.places = places, .runs = 1, .first = offsets.front()};

  int length = 1;
  while (length < places && offsets[length] == offsets[length - 1] + access.bytes) ++length;
  if (length == places) {
    pattern.shape = places == 1 ? AddressPattern::Shape::One : AddressPattern::Shape::Contiguous;
    return pattern;
  }
  pattern.runs = places / length;
  pattern.pitch = offsets[length] - offsets[0];
  bool regular = places % length == 0;
  for (int index = length; index < places; ++index)
    regular = regular && offsets[index] - offsets[index - length] == pattern.pitch;
  if (regular) pattern.shape = length == 1 ? AddressPattern::Shape::Strided : AddressPattern::Shape::Rows;
  return pattern;
}

/// The parts of a sentence about an access whose lanes are all within their arrays.
class AccessWords {
 public:
  AccessWords(const warps::Access& access, const warps::Result& result)
      : access_(access),
        result_(result),
        lanes_(std::popcount(access.lanes)),
        leader_(std::countr_zero(access.lanes)),
        array_(*arrayOf(access, leader_, result)) {
    for (const int lane : lanesIn(access.lanes)) {
      names_ << "`" + oneLine(arrayOf(access, lane, result)->name) + "`";
      oneArray_ = oneArray_ && access.arrays[lane] == access.arrays[leader_];
      crowd_ = std::max(crowd_, ++meeting_[{access.arrays[lane], access.offsets[lane]}]);
    }
    names_.removeDuplicates();
    if (oneArray_) pattern_ = patternOf(access);
  }

  QString inGlobal() const {
    const warps::Cost& cost = access_.cost;
    const QString sectors = countOf(cost.actual, "sector");
    if (pattern_.shape == Shape::One && cost.actual == 1) {
      return deed() +
             (lanes_ == 1 ? ", which takes a whole sector of 32 bytes."
                          : ", so one sector serves them all.") +
             collisions();
    }
    const std::int64_t past = pattern_.first % warps::kSectorBytes;
    const bool wasteful = cost.actual > cost.ideal;
    const QString why = pattern_.shape == Shape::Contiguous && wasteful
                            ? QString(" but start %1 past a sector's edge").arg(countOf(past, "byte"))
                            : QString();
    const QString bytes = countOf(cost.usedBytes, "byte");
    return deed() + why +
           (wasteful
                ? QString(", so %1 take %2 where %3 would do.").arg(bytes, sectors, formatCount(cost.ideal))
                : QString(", so %1 take %2, the fewest possible.").arg(bytes, sectors)) +
           collisions();
  }

  QString inShared(bool doubling) const {
    if (access_.kind == warps::Access::Kind::Atomic)
      return deed() + (crowd_ > 1   ? "." + collisions()
                       : lanes_ > 1 ? ", and no two meet at one address."
                                    : ".");
    const warps::Cost& cost = access_.cost;
    const QString wavefronts = countOf(cost.actual, "wavefront");
    if (cost.actual > cost.ideal) {
      const QString why = access_.bytes <= warps::kBankBytes
                              ? QString("%1 words fall in one bank: a %1-way conflict").arg(cost.actual)
                              : QString("different words fall in the same banks: a conflict");
      return deed() +
             QString(", so %1, which takes %2 where %3 would do.")
                 .arg(why, wavefronts, formatCount(cost.ideal)) +
             (doubling ? " The stride changes with each pass, so rather than pad, give neighbouring lanes "
                         "neighbouring elements."
                       : padding());
    }
    if (cost.actual > 1) {
      return deed() +
             QString(" with no conflict, but at %1 bytes a lane the warp is served in parts: %2.")
                 .arg(formatCount(access_.bytes), wavefronts) +
             collisions();
    }
    if (lanes_ == 1) return deed() + ", which takes one wavefront.";
    if (pattern_.shape == Shape::One)
      return deed() + (loads() ? ", which is broadcast to them in one wavefront." : ", in one wavefront.") +
             collisions();
    const bool odd =
        pattern_.shape == Shape::Strided && access_.bytes == warps::kBankBytes && pattern_.pitch % 8 == 4;
    return deed() +
           (odd ? ": an odd stride puts each word in a bank of its own, so one wavefront serves them all."
                : ", and no two words share a bank, so one wavefront serves them all.") +
           collisions();
  }

  QString inSeveralSpaces() const {
    return deed() + ", in different kinds of memory, each of which takes a request.";
  }

  QString inConstant() const {
    if (!loads()) return deed() + ", but a kernel cannot change constant memory.";
    if (access_.cost.actual > 1)
      return deed() + QString(", and constant memory serves those %1 addresses one after another.")
                          .arg(access_.cost.actual);
    return deed() +
           (lanes_ == 1 ? ", from constant memory." : ", which constant memory broadcasts to them at once.");
  }

  QString inLocal() const {
    const QString where =
        meeting_.size() == 1 ? "the same place" : formatCount(meeting_.size()) + " different places";
    const QString cost = "local memory, which lies in the card's main memory and not in registers.";
    if (lanes_ == 1) return QString("One lane %1s its own %2").arg(verb(), cost);
    return QString("Each of the %1 lanes %2s its own copy, at %3 in %4")
        .arg(formatCount(lanes_), verb(), where, cost);
  }

 private:
  using Shape = AddressPattern::Shape;

  bool loads() const { return access_.kind == warps::Access::Kind::Load; }
  QString verb() const {
    return loads() ? "read" : access_.kind == warps::Access::Kind::Store ? "write" : "update";
  }

  /// The PTX does not tell whether the pieces of a wide access are the array's elements.
  QString distance(std::int64_t bytes) const {
    return access_.bytes == array_.elementBytes ? countOf(bytes / array_.elementBytes, "element")
                                                : countOf(bytes, "byte");
  }

  /// Who does what to which places.
  QString deed() const {
    const QString element = "`" + addressText(access_, leader_, result_) + "`";
    const QString wide =
        access_.bytes > array_.elementBytes ? QString("%1 bytes at ").arg(access_.bytes) : QString();
    if (lanes_ == 1) return QString("One lane %1s %2%3").arg(verb(), wide, element);
    const QString who =
        (lanes_ == warps::kLanes ? "The lanes " : QString("The %1 active lanes ").arg(lanes_)) + verb();
    const QString name = names_.join(" and ");
    const QString pieces =
        access_.bytes == array_.elementBytes ? "elements" : QString("%1-byte pieces").arg(access_.bytes);
    const bool byRows =
        pattern_.pitch == std::int64_t{columnsOf(access_.arrays[leader_], result_)} * array_.elementBytes;
    const QString places = formatCount(meeting_.size());
    switch (pattern_.shape) {
      case Shape::One:
        return QString("All %1 %2lanes %3 %4%5")
            .arg(formatCount(lanes_), lanes_ == warps::kLanes ? "" : "active ", verb(), wide, element);
      case Shape::Contiguous:
        return QString("%1 %2 neighbouring %3 of %4").arg(who, places, pieces, name);
      case Shape::Strided:
        if (pattern_.places < lanes_)
          return QString("%1 %2 at %3 places, %4 apart").arg(who, name, places, distance(pattern_.pitch));
        return QString(byRows ? "%1 down a column of %2, %3 apart" : "%1 %2 %3 apart")
            .arg(who, name, distance(pattern_.pitch));
      case Shape::Rows:
        return QString("%1 %2 in %3 runs of %4 %5, %6 apart")
            .arg(who, name, formatCount(pattern_.runs), QString::number(pattern_.places / pattern_.runs),
                 pieces, byRows ? "a row" : distance(pattern_.pitch));
      case Shape::Scattered:
        break;
    }
    return QString("%1 %2 at %3 %4places").arg(who, name, places, oneArray_ ? "unevenly spread " : "");
  }

  /// What becomes of lanes that write to one address.
  QString collisions() const {
    if (loads() || crowd_ == 1) return {};
    if (access_.kind == warps::Access::Kind::Store)
      return " Where lanes write to one address, only one value stays.";
    return meeting_.size() == 1 ? " Being atomic, they take turns."
                                : QString(" Up to %1 lanes meet at one address, and take turns.").arg(crowd_);
  }

  /// Names a pitch only after trying it.
  QString padding() const {
    constexpr int kMostPieces = 4;
    const bool regular = pattern_.shape == Shape::Strided || pattern_.shape == Shape::Rows;
    for (int pieces = 1; regular && pieces <= kMostPieces; ++pieces) {
      const std::int64_t pad = std::int64_t{pieces} * std::max(access_.bytes, warps::kBankBytes);
      if (4 * pad > pattern_.pitch) break;  // that would be another layout, and no padding
      warps::Offsets padded = access_.offsets;
      for (const int lane : lanesIn(access_.lanes))
        padded[lane] += (padded[lane] - pattern_.first) / pattern_.pitch * pad;
      const warps::Cost cost = warps::sharedCost(padded, access_.lanes, access_.bytes, !loads());
      if (cost.actual == cost.ideal)
        return QString(" Padded to %1 apart, they would not conflict.").arg(distance(pattern_.pitch + pad));
    }
    return {};
  }

  const warps::Access& access_;
  const warps::Result& result_;
  int lanes_;
  int leader_;
  const warps::Array& array_;  ///< the leader's
  bool oneArray_ = true;
  QStringList names_;
  std::map<std::pair<int, std::int64_t>, int> meeting_;  ///< the lanes at each place
  int crowd_ = 0;                                        ///< the most of those
  AddressPattern pattern_;
};

QString straySentence(const warps::Access& access, warps::Mask stray, const warps::Result& result) {
  const int lane = std::countr_zero(stray);
  const warps::Array* array = arrayOf(access, lane, result);
  const QString others = std::popcount(stray) > 1
                             ? QString(" In all, %1 lanes are out of bounds.").arg(std::popcount(stray))
                             : QString();
  if (array == nullptr) return QString("Lane %1 uses an address that is in no array.").arg(lane) + others;
  return QString("Lane %1 reaches for `%2`, which goes %3 of its %4.")
             .arg(formatCount(lane), addressText(access, lane, result),
                  access.offsets[lane] < 0 ? "before the first" : "past the last",
                  countOf(array->bytes / array->elementBytes, "element")) +
         others;
}

/// `known` says that the bits are a whole number, and not just of a type that the PTX does not give.
QString numberText(std::uint64_t bits, int bytes, warps::Access::Type type, bool known) {
  constexpr std::int64_t kLikelyWhole = 1 << 23;  // as a float, anything less would be subnormal
  const auto real = [&] {
    const double value =
        bytes == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    return QString::number(value, 'g', 6).replace('-', u'−');
  };
  if (type != warps::Access::Type::Bits && bytes >= 4) return real();
  const auto whole =
      bytes == 4 ? std::int64_t{static_cast<std::int32_t>(bits)} : static_cast<std::int64_t>(bits);
  if (known || (whole > -kLikelyWhole && whole < kLikelyWhole)) return indexText(whole);
  return QString("0x%1 (%2 as a %3)").arg(QString::number(bits, 16), real(), bytes == 8 ? "double" : "float");
}

}  // namespace

bool strideDoubles(const warps::Trace& trace, const warps::Step& step) {
  const warps::Access& access = trace.accesses[step.access];
  if (access.lanes == 0) return false;
  if (access.space != warps::Space::Shared || access.cost.actual <= access.cost.ideal) return false;
  const auto strideOf = [array = access.arrays[std::countr_zero(access.lanes)]](const warps::Access& each) {
    const auto strays = [&](int lane) { return each.arrays[lane] != array || hasLane(each.faulty, lane); };
    if (each.lanes == 0 || std::ranges::any_of(lanesIn(each.lanes), strays)) return std::int64_t{0};
    const AddressPattern pattern = patternOf(each);
    return pattern.shape == AddressPattern::Shape::Strided ? pattern.pitch : 0;
  };
  const std::int64_t stride = strideOf(access);
  return stride > 0 && std::ranges::any_of(trace.steps, [&](const warps::Step& other) {
           if (other.line != step.line || other.access < 0) return false;
           const std::int64_t then = strideOf(trace.accesses[other.access]);
           return then == 2 * stride || 2 * then == stride;
         });
}

QString accessSentence(const warps::Access& access, const warps::Result& result, bool doubling) {
  if (const warps::Mask stray = strayLanes(access, result)) return straySentence(access, stray, result);
  if (const warps::Mask misaligned = misalignedLanes(access, result)) {
    const int lane = std::countr_zero(misaligned);
    return QString("Lane %1 reaches for %2 bytes at `%3`, but their address must be a multiple of %2.")
        .arg(formatCount(lane), formatCount(access.bytes), addressText(access, lane, result));
  }
  const AccessWords words(access, result);
  if (mixesSpaces(access, result)) return words.inSeveralSpaces();
  switch (access.space) {
    case warps::Space::Global:
      return words.inGlobal();
    case warps::Space::Shared:
      return words.inShared(doubling);
    case warps::Space::Constant:
      return words.inConstant();
    case warps::Space::Local:
      break;
  }
  return words.inLocal();
}

QString addressText(const warps::Access& access, int lane, const warps::Result& result) {
  const std::int64_t offset = access.offsets[lane];
  const warps::Array* array = arrayOf(access, lane, result);
  if (array == nullptr) return "an address in no array";
  const std::int64_t past = (offset % array->elementBytes + array->elementBytes) % array->elementBytes;
  return QString("%1[%2]").arg(oneLine(array->name), indexText(elementAt(offset, *array))) +
         (past != 0 ? " + " + countOf(past, "byte") : QString());
}

QString valueText(const warps::Access& access, int lane, const warps::Result& result) {
  // A copy moves floats as plain bits, but the launch knows what its buffers hold.
  const int array = access.arrays[lane];
  const bool typed = access.type == warps::Access::Type::Bits && access.valueBytes >= 4 && array >= 0 &&
                     array < std::ssize(result.launch.buffers);
  const bool floats = typed && result.launch.buffers[array].type == warps::Buffer::Type::Float;
  const int bytes = typed ? 4 : std::min(access.valueBytes, 8);
  QStringList values;
  for (int at = 0; at < access.bytes; at += bytes) {
    const std::uint64_t bits =
        access.values[lane][at / 8] >> (at % 8 * 8) & ~std::uint64_t{0} >> (64 - 8 * bytes);
    values << numberText(bits, bytes, floats ? warps::Access::Type::Float : access.type, typed);
  }
  return values.size() == 1 ? values.front() : "(" + values.join(", ") + ")";
}

std::int64_t elementAt(std::int64_t offset, const warps::Array& array) {
  return offset / array.elementBytes - (offset % array.elementBytes < 0 ? 1 : 0);
}

QString indexText(std::int64_t index) {
  return QString::number(index).replace('-', u'−');
}

}  // namespace ks::ui
