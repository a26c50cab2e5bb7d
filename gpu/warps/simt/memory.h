#pragma once

#include <map>

#include "gpu/warps/ptx/program.h"

namespace ks::warps {

/// Where the lanes of one access point.
struct Request {
  static constexpr int kIrregular = -1;

  const Instruction* instruction = nullptr;
  Mask outside = 0;  ///< or writing constant memory
  Mask misaligned = 0;
  int array = -1;           ///< if all lanes are rightly within that one
  int stride = kIrregular;  ///< 0 if they all have one address; the access's bytes if 32 lie side by side
  Lanes<int> arrays{};      ///< only without `array`
  Offsets offsets{};

  int arrayOf(int lane) const { return array >= 0 ? array : arrays[lane]; }

  /// Calls `body(array, lanes)` for each array that some of `lanes` are in.
  template <class Body>
  void forArrays(Mask lanes, const Body& body) const {
    while (lanes != 0) {
      const int first = arrayOf(std::countr_zero(lanes));
      Mask part = lanes;
      if (array < 0)
        forLanes(lanes, [&](int lane) { part &= arrays[lane] == first ? kAllLanes : ~kLaneBits[lane]; });
      body(first, part);
      lanes &= ~part;
    }
  }
};

/// All that a kernel can reach. Its addresses are not the host's, and each is checked before it is used.
class Memory {
 public:
  Memory(const Program& program, const Launch& launch);

  const std::vector<Array>& arrays() const { return arrays_; }
  std::span<const std::byte> bytesOf(int array) const { return stores_[array].bytes; }

  /// Each depth of calls has an array of its own for a function's variable. Throws Refusal.
  std::uint64_t addressOf(const Function::Local& local, int depth);

  void locate(const Instruction& instruction, Registers registers, Mask lanes, Request& request);

  // For lanes that are rightly within one array. `firstThread` is lane 0's in its block.
  void load(const Request& request, int array, Mask lanes, Registers registers, int firstThread);
  void update(const Request& request, int array, Mask lanes, Registers registers, int firstThread);

  /// Returns the lanes that stored what was there already.
  Mask store(const Request& request, int array, Mask lanes, Registers registers, int firstThread);

  /// From an address to the end of its array, as a thread sees it. Empty outside any.
  std::span<std::byte> from(std::uint64_t address, int thread);

 private:
  struct Store {
    std::vector<std::byte> bytes;
    std::int64_t threadBytes = 0;  ///< of local memory, each thread has a copy
    bool typed = false;
  };

  bool locateInOne(Registers registers, Mask lanes, Request& request) const;
  void locateEach(Registers registers, Mask lanes, Request& request);

  const VectorLoops& loops_ = vectorLoops();
  std::vector<Array> arrays_;
  std::vector<Store> stores_;
  std::map<std::pair<const Function::Local*, int>, int> locals_;
  std::int64_t threads_;
  std::int64_t localBytes_ = 0;
};

}  // namespace ks::warps
