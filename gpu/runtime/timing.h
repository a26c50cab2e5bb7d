#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ks {

/// A short name held by value, so that recording a timing allocates nothing.
class Name {
 public:
  Name() = default;

  template <std::size_t Size>
  Name(const char (&text)[Size]) {  // takes a literal and checks its length
    static_assert(Size <= kCapacity, "the name is too long");
    std::copy_n(text, Size, text_.begin());
  }

  /// Cuts a text that is too long.
  static Name of(std::string_view text) {
    Name name;
    text.copy(name.text_.data(), kCapacity - 1);
    return name;
  }

  std::string_view view() const { return text_.data(); }

 private:
  static constexpr std::size_t kCapacity = 32;
  std::array<char, kCapacity> text_{};
};

/// What one launch, copy or CPU stage is asked to do.
struct Work {
  Name name;
  double bytes = 0;       ///< the least that must be read from and written to main or device memory
  double operations = 0;  ///< floating-point operations, or for annealers proposed moves
  int part = -1;          ///< the part of the result that it serves, such as a band; -1 for all of it
};

/// A launch's grid. For a CPU stage, `blocks` counts its tasks and `threads` the threads that shared them.
struct Shape {
  std::int64_t blocks = 0;
  int threads = 0;
  std::size_t sharedBytes = 0;
};

enum class Activity { Kernel, LibraryCall, Copy, CpuStage };

/// Which way a copy goes. None is for all else, and for filling device memory with zeros.
enum class Transfer { None, ToCard, FromCard };

/// What a kernel takes of a multiprocessor, besides its Shape. All zero for other activities.
struct Footprint {
  int registers = 0;          ///< of each thread
  int localBytes = 0;         ///< of each thread: its stack, and registers that did not fit
  int staticSharedBytes = 0;  ///< of each block, on top of Shape::sharedBytes
  int residentBlocks = 0;     ///< how many of its blocks fit at once, as CUDA counts them
};

// The lanes of CPU work. A card's work has its stream's number, from 0.
inline constexpr int kWorkerLane = 0;
inline constexpr int kDecoderLane = 1;  ///< the thread that decodes audio ahead
inline constexpr int kStepLane = 2;     ///< the worker's whole steps, which contain its stages and its waits

struct Timing {
  Work work;
  Activity activity = Activity::CpuStage;
  Shape shape;
  double startMs = 0;  ///< on the run's clock
  double durationMs = 0;
  int lane = kWorkerLane;
  Transfer transfer = Transfer::None;
  Footprint footprint;
};

/// A run's timings summed by name, in order of first appearance.
class TimingTable {
 public:
  struct Row {
    std::string name;
    Activity activity = Activity::CpuStage;
    Shape shape;  ///< of the last call
    std::int64_t calls = 0;
    double lastMs = 0;
    double totalMs = 0;
    double bytes = 0;
    double operations = 0;
    Transfer transfer = Transfer::None;
    Footprint footprint;  ///< of the last call

    bool onCpu() const { return activity == Activity::CpuStage; }
    double meanMs() const { return totalMs / static_cast<double>(calls); }
    std::string shapeText() const;  ///< such as "132 × 512, 214 KB shared"
  };

  void add(std::span<const Timing> timings);
  void addRow(const Row& sums);  ///< of calls that have been added up elsewhere
  const std::vector<Row>& rows() const { return rows_; }
  /// The part that `row` takes of all the time on its device, be that the CPU or the card.
  double share(const Row& row) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace ks
