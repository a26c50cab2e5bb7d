#pragma once

#include <exception>
#include <memory>
#include <set>

#include "gpu/warps/simt/fault_log.h"
#include "gpu/warps/simt/ordering.h"

namespace ks::warps {

/// Most arrays are never read and written between the same two barriers, so their reads need no record. The
/// check begins by hoping so. It throws this when a write proves it wrong, and the launch starts again.
struct ReadsNeeded : std::exception {
  explicit ReadsNeeded(int which) : array(which) {}

  int array;
};

/// Finds races in shared and global memory, and reads of shared memory that nobody has written, by keeping
/// the latest accesses to each cell in shadow memory.
class RaceCheck {
 public:
  /// It records all reads of the `watched` arrays.
  RaceCheck(const Program& program, const Launch& launch, const Ordering& ordering, FaultLog& faults,
            const std::set<int>& watched);

  /// `warp` is the moment of lane 0, and `unchanged` the lanes that stored what was there. Returns the lanes
  /// at fault.
  Mask observe(const Request& request, int array, Mask lanes, Mask unchanged, const Moment& warp);

 private:
  /// A value for each cell of an array, made a page at a time.
  template <class Value>
  class Pages {
   public:
    bool empty() const { return pages_.empty(); }
    Value& operator[](std::size_t cell) {
      if (cell / kCells >= pages_.size() || !pages_[cell / kCells]) make(cell / kCells);
      return (*pages_[cell / kCells])[cell % kCells];
    }

   private:
    static constexpr std::size_t kCells = 1024;

    void make(std::size_t page) {
      if (page >= pages_.size()) pages_.resize(page + 1);
      pages_[page] = std::make_unique<std::array<Value, kCells>>();
    }

    std::vector<std::unique_ptr<std::array<Value, kCells>>> pages_;
  };

  /// Of accesses that do not race with each other, two are enough: whoever comes next is unordered with one.
  using Peers = std::array<Stamp, 2>;

  struct Shadow {
    bool shared = false;
    bool watched = false;
    std::uint32_t lastChange = 0;
    std::uint32_t unrecordedRead = 0;
    std::int64_t unwritten = 0;         ///< cells of shared memory, in the block that `lastChange` was in
    std::vector<std::uint8_t> written;  ///< likewise, 1 for each of the others
    Pages<Stamp> writes;
    Pages<Peers> reads;
    Pages<Peers> atomics;
  };

  struct Visit {
    const Instruction& instruction;
    int array;
    Shadow& shadow;
    const Moment& warp;
    Stamp stamp;
    std::int64_t cell = 0;
    Mask faulty = 0;
  };

  bool allWritten(const Shadow& shadow, const Request& request) const;
  template <Op kOp>
  void visit(Visit& visit, bool unchanged);
  bool precedes(const Visit& visit, const Stamp& earlier) const;
  void join(Peers& peers, const Visit& visit) const;
  bool report(Visit& visit, const Stamp& earlier);
  FaultLog::Party partyOf(Visit& visit) const;

  const Program& program_;
  const Ordering& ordering_;
  FaultLog& faults_;
  int blockThreads_;
  int cellShift_ = 2;  ///< a cell is as narrow as the narrowest store
  std::vector<Shadow> shadows_;
};

}  // namespace ks::warps
