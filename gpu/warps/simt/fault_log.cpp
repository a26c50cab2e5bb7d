#include "gpu/warps/simt/fault_log.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/runtime/plural.h"

namespace ks::warps {
namespace {

constexpr std::size_t kMaxFaults = 50;

std::string placeIn(const Dim3& shape, int index) {
  const Dim3 place = shape.placeOf(index);
  if (shape.z > 1) return fmt::format("({}, {}, {})", place.x, place.y, place.z);
  return shape.y > 1 ? fmt::format("({}, {})", place.x, place.y) : std::to_string(place.x);
}

const char* verbOf(const Instruction& instruction, bool past = false) {
  if (instruction.op == Op::Atomic) return past ? "updated atomically" : "atomically updates";
  if (instruction.op == Op::Store) return past ? "wrote" : "writes";
  return past ? "read" : "reads";
}

}  // namespace

std::string sentence(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

std::string FaultLog::blockName(int block) const {
  return "block " + placeIn(launch_.grid, block);
}

std::string FaultLog::who(const Moment& moment) const {
  return fmt::format("thread {} of {}", placeIn(launch_.block, moment.thread), blockName(moment.block));
}

Fault* FaultLog::find(const Fault& fault) {
  const auto found = std::ranges::find_if(faults_, [&](const Fault& known) {
    return known.kind == fault.kind && known.array == fault.array &&
           std::minmax(known.line, known.otherLine) == std::minmax(fault.line, fault.otherLine);
  });
  return found == faults_.end() ? nullptr : &*found;
}

bool FaultLog::isNew(const Fault& fault) {
  if (Fault* known = find(fault)) {
    known->times += fault.times;
    return false;
  }
  // What ends the launch is always told.
  return faults_.size() < kMaxFaults || fault.kind == Fault::Kind::Endless ||
         fault.kind == Fault::Kind::Assertion;
}

Fault FaultLog::about(Fault::Kind kind, const Party& party, int array, std::int64_t offset) const {
  const int bytes = array >= 0 ? memory_.arrays()[array].elementBytes : 1;
  return {kind,
          party.instruction.line,
          0,
          {},
          party.moment,
          array,
          (offset - (offset < 0 ? bytes - 1 : 0)) / bytes};
}

std::string FaultLog::deed(const Party& party, const Fault& fault) const {
  const Array& array = memory_.arrays()[fault.array];
  const std::string element = array.space == Space::Local
                                  ? fmt::format("element {} of its own arrays", fault.index)
                              : array.bytes == array.elementBytes && fault.index == 0
                                  ? array.name
                                  : fmt::format("{}[{}]", array.name, fault.index);
  return fmt::format("{} {} {}", sentence(who(party.moment)), verbOf(party.instruction), element);
}

std::string FaultLog::outside(const Party& party, const Fault& fault, std::int64_t offset) const {
  if (fault.array < 0) {
    return fmt::format("{} {} through a pointer that points into no array.", sentence(who(party.moment)),
                       verbOf(party.instruction));
  }
  const Array& array = memory_.arrays()[fault.array];
  const std::string start = deed(party, fault);
  const int count = array.bytes / array.elementBytes;
  if (offset < 0) return start + ", which lies before the start.";
  if (offset + party.instruction.bytes() <= array.bytes)
    return start + ", but a kernel cannot change constant memory.";
  if (array.space == Space::Shared && count == 0)
    return start +
           ", but the launch gives it no shared memory. The launch comment needs `shared` and a number of "
           "bytes.";
  return fmt::format(
      "{}{}, but {} only {} {}.", start,
      offset < array.bytes ? fmt::format(" and on, {} bytes in all", party.instruction.bytes()) : "",
      array.space == Space::Local ? "they have" : fmt::format("`{}` has", array.name), count,
      nounFor(count, "element"));
}

void FaultLog::badAddresses(const Request& request, const Moment& warp) {
  forLanes(request.outside | request.misaligned, [&](int lane) {
    const Party party{*request.instruction, {warp.block, warp.thread + lane, warp.step}};
    const std::int64_t offset = request.offsets[lane];
    const bool isOutside = hasLane(request.outside, lane);
    const Fault fault = about(isOutside ? Fault::Kind::OutOfBounds : Fault::Kind::Misaligned, party,
                              request.arrays[lane], offset);
    add(fault, [&] {
      if (isOutside) return outside(party, fault, offset);
      const Array& array = memory_.arrays()[fault.array];
      return fmt::format(
          "{0} as {1} bytes at once, but it begins at byte {2}{3}, which is no multiple of {1}.",
          deed(party, fault), party.instruction.bytes(), array.start + offset,
          array.space == Space::Shared ? " of shared memory" : "");
    });
  });
}

void FaultLog::race(const Party& later, const Party& earlier, int array, std::int64_t offset) {
  Fault fault = about(Fault::Kind::Race, later, array, offset);
  fault.otherLine = earlier.instruction.line;
  const Moment& mine = later.moment;
  const Moment& theirs = earlier.moment;
  const int reach = mine.block != theirs.block ? 2 : mine.warp() != theirs.warp() ? 1 : 0;
  const auto words = [&] {
    const bool oneLine = fault.line == fault.otherLine;
    const bool updates = oneLine && later.instruction.op != earlier.instruction.op;
    const std::array causes{
        "No __syncwarp() or __syncthreads() lies between them, and even the lanes of one warp keep no order.",
        "No __syncthreads() lies between them, so either may come first.",
        "Blocks run in any order, and no barrier reaches across them."};
    const bool oneStore = &later.instruction == &earlier.instruction && reach == 0;
    return fmt::format("{}, which {} {} on line {}. {}{}", deed(later, fault), who(theirs),
                       verbOf(earlier.instruction, true), fault.otherLine,
                       oneStore ? "Only one of the two values will last." : causes.at(reach),
                       updates ? " Many threads can add to one place only with an atomic." : "");
  };
  add(fault, words);

  // The two threads that are farthest apart tell which cure is needed.
  Fault* known = find(fault);
  if (known == nullptr) return;
  int& farthest =
      reaches_.try_emplace({array, std::minmax(fault.line, fault.otherLine)}, reach).first->second;
  if (reach <= farthest) return;
  farthest = reach;
  fault.times = known->times;
  fault.message = words();
  *known = std::move(fault);
}

void FaultLog::uninitialised(const Party& party, int array, std::int64_t offset) {
  const Fault fault = about(Fault::Kind::Uninitialised, party, array, offset);
  add(fault, [&] {
    return deed(party, fault) +
           ", which no thread of its block has written. Shared memory starts with whatever was left in it.";
  });
}

void FaultLog::retractUninitialised(int line, int array) {
  const auto found = std::find_if(
      faults_.begin() + static_cast<std::ptrdiff_t>(settled_), faults_.end(), [&](const Fault& fault) {
        return fault.kind == Fault::Kind::Uninitialised && fault.line == line && fault.array == array;
      });
  if (found != faults_.end()) faults_.erase(found);
}

}  // namespace ks::warps
