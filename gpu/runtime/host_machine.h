#pragma once

#include <algorithm>

#include "gpu/runtime/buffer.h"
#include "gpu/runtime/team.h"

namespace ks {

/// Runs team kernels on the CPU's cores. `cuda::Machine` has the same members.
class HostMachine {
 public:
  static constexpr Memory kMemory = Memory::Host;   ///< what kernels work on
  static constexpr Memory kStaging = Memory::Host;  ///< what downloads arrive in

  explicit HostMachine(Context& context) : context_(context) {}

  template <class Kernel>
  void runWarps(const Work& work, int tasks, const Kernel& kernel) {
    constexpr int kSharesPerThread = 32;
    const int share = divideUp(tasks, kSharesPerThread * threadCount());
    context_.parallelStage(work, divideUp(tasks, share), [&](std::int64_t index, int) {
      const Kernel own = kernel;  // which the compiler may keep in registers
      typename Kernel::Scratch scratch;
      const int first = static_cast<int>(index) * share;
      for (int task = first; task < std::min(tasks, first + share); ++task) own(Solo{}, task, scratch);
    });
  }

  template <class Kernel>
  void runBlocks(const Work& work, int tasks, const Kernel& kernel) {
    runWarps(work, tasks, kernel);
  }

  template <class T>
  static void upload(const Name& /*name*/, std::span<const std::type_identity_t<T>> from, std::span<T> to) {
    std::copy(from.begin(), from.end(), to.begin());
  }

  template <class T>
  static void download(const Name& name, std::span<T> from, std::span<T> to) {
    upload(name, from, to);
  }

  //! @card "clear counters" cpu
  //! Fills lengths, counters or edge counts with zeros.
  template <class T>
  void zero(const Name& name, std::span<T> span) {
    context_.stage({name, static_cast<double>(span.size_bytes())},
                   [span] { std::fill(span.begin(), span.end(), T{}); });
  }

  static void finish() {}

 private:
  Context& context_;
};

}  // namespace ks
