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

struct Timing {
  Work work;
  Activity activity = Activity::CpuStage;
  Shape shape;
  double startMs = 0;  ///< on the run's clock
  double durationMs = 0;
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

    bool onCpu() const { return activity == Activity::CpuStage; }
    double meanMs() const { return totalMs / static_cast<double>(calls); }
    std::string shapeText() const;  ///< such as "132 × 512, 214 KB shared"
  };

  void add(std::span<const Timing> timings);
  const std::vector<Row>& rows() const { return rows_; }
  /// The part that `row` takes of all the time on its device, be that the CPU or the card.
  double share(const Row& row) const;

 private:
  std::vector<Row> rows_;
};

}  // namespace ks
