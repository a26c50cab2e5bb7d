#include "gpu/runtime/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "gpu/platform/platform.h"
#include "gpu/runtime/parallel.h"
#ifdef KS_WITH_CUDA
#include "gpu/runtime/cuda/probe_cards.h"
#endif

namespace ks {
namespace {

std::string processorName() {
  std::string name = platform::processorName();
  for (const std::string_view clutter : {"(R)", "(TM)", " CPU", " Processor"}) {
    for (std::size_t at = name.find(clutter); at != std::string::npos; at = name.find(clutter))
      name.erase(at, clutter.size());
  }
  return name.empty() ? "unknown model" : name;
}

}  // namespace

std::optional<Device> limited(Device card, const std::string& limits) {
  std::vector<int> numbers;
  std::istringstream text(limits);
  for (char comma = ','; comma == ',' && text >> numbers.emplace_back() && !text.eof();) text >> comma;
  if (text.fail() || !text.eof() || (numbers.size() != 3 && numbers.size() != 5) ||
      std::ranges::min(numbers) < 1)
    return std::nullopt;
  card.processors = std::min(card.processors, numbers[0]);
  card.memoryBytes = std::min(card.memoryBytes, static_cast<std::size_t>(numbers[1]) << 20);
  if (const std::size_t shared = static_cast<std::size_t>(numbers[2]) << 10; shared < card.sharedBytes) {
    // A multiprocessor has room for one block of the largest size.
    card.sharedBytes = shared;
    card.limits.sharedBytes =
        std::min(card.limits.sharedBytes, static_cast<int>(shared) + card.limits.reservedSharedBytes);
  }
  if (numbers.size() == 5) {
    constexpr int kLargestBlock = 1024;
    if (numbers[3] < kLargestBlock) return std::nullopt;
    card.limits.threads = std::min(card.limits.threads, numbers[3]);
    card.limits.blocks = std::min(card.limits.blocks, numbers[4]);
  }
  card.name += fmt::format(", limited to {}", limits);
  return card;
}

Device probeCpu() {
  Device cpu;
  cpu.name = processorName();
  cpu.processors = threadCount();
  return cpu;
}

bool builtWithCuda() {
#ifdef KS_WITH_CUDA
  return true;
#else
  return false;
#endif
}

DeviceList probeDevices() {
  DeviceList devices;
  devices.cpu = probeCpu();
#ifdef KS_WITH_CUDA
  cuda::probeCards(devices);
#else
  devices.whyNoCard = platform::hasCardDriver() ? platform::whyCardIsUnused() : kNoDriver;
#endif
  if (const char* limits = std::getenv("KERNELSCOPE_CARD_LIMITS"); limits != nullptr && *limits != 0) {
    if (!limited({}, limits))
      return {devices.cpu,
              {},
              "KERNELSCOPE_CARD_LIMITS is not three or five whole numbers such as 14,4096,64 or "
              "14,4096,64,1024,16"};
    for (Device& card : devices.cards) card = limited(card, limits).value();
  }
  return devices;
}

}  // namespace ks
