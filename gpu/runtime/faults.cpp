#include "gpu/runtime/faults.h"

#include <fmt/format.h>

#include <atomic>

#include "gpu/runtime/error.h"

namespace ks {
namespace {

std::atomic<bool> armed = false;  ///< written last and read first, which publishes the next two
Operation target = Operation::Launch;
Fault::Kind harm = Fault::Kind::Once;
std::atomic<std::int64_t> toGo = 0;

}  // namespace

Fault::Fault(Operation operation, std::int64_t n, Kind kind) {
  if (armed || n < 1) throw std::logic_error("there is one fault at a time, and its number is at least 1");
  target = operation;
  harm = kind;
  toGo = n;
  armed = true;
}

Fault::~Fault() {
  armed = false;
}

bool Fault::struck() const {
  return toGo <= 0;
}

bool Fault::strikes(Operation operation, std::string_view name) {
  if (!armed) return false;
  const bool now = operation == target && --toGo == 0;
  if (harm == Kind::DeviceLost && toGo <= 0)
    throw DeviceLost(fmt::format("the device failed ({}): an injected fault", name));
  return now;
}

void Fault::check(Operation operation, std::string_view name) {
  if (strikes(operation, name))
    throw DeviceError(fmt::format("the device failed ({}): an injected fault", name));
}

}  // namespace ks
