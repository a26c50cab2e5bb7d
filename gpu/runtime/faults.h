#pragma once

#include <cstdint>
#include <string_view>

namespace ks {

/// What the runtime does for engines. A stage on the CPU counts as a launch.
enum class Operation { Allocation, Copy, Launch };

/// For tests: while it lives, one operation in this process fails as it would on a faulty or full device.
/// There is one at a time, and it must not end while a run is under way.
class Fault {
 public:
  enum class Kind {
    Once,       ///< the operations after it work
    DeviceLost  ///< none after it works, of any kind
  };

  /// Strikes operation number `n` of its kind from now on, counted from 1.
  Fault(Operation operation, std::int64_t n, Kind kind = Kind::Once);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  bool struck() const;

  /// The runtime calls this before each operation. Returns whether it is to fail, or throws DeviceLost.
  static bool strikes(Operation operation, std::string_view name);

  /// The same, but throws DeviceError in place of returning true.
  static void check(Operation operation, std::string_view name);
};

}  // namespace ks
