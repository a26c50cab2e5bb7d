#include "gpu/runtime/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "gpu/runtime/parallel.h"
#ifdef KS_WITH_CUDA
#include "gpu/runtime/cuda/probe_cards.h"
#endif

namespace ks {
namespace {

std::string processorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (!line.starts_with("model name") || colon == std::string::npos) continue;
    std::string name = line.substr(colon + 2);
    for (const std::string_view clutter : {"(R)", "(TM)", " CPU", " Processor"}) {
      for (std::size_t at = name.find(clutter); at != std::string::npos; at = name.find(clutter)) {
        name.erase(at, clutter.size());
      }
    }
    return name;
  }
  return "unknown model";
}

}  // namespace

std::optional<Device> limited(Device card, const std::string& limits) {
  std::istringstream text(limits);
  int processors = 0;
  int memoryMib = 0;
  int sharedKib = 0;
  char first = 0;
  char second = 0;
  text >> processors >> first >> memoryMib >> second >> sharedKib;
  if (text.fail() || !text.eof() || first != ',' || second != ',' ||
      std::min({processors, memoryMib, sharedKib}) < 1)
    return std::nullopt;
  card.processors = std::min(card.processors, processors);
  card.memoryBytes = std::min(card.memoryBytes, static_cast<std::size_t>(memoryMib) << 20);
  card.sharedBytes = std::min(card.sharedBytes, static_cast<std::size_t>(sharedKib) << 10);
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

bool hasCardDriver() {
  std::error_code ignored;
  return std::filesystem::exists("/dev/nvidiactl", ignored) ||
         std::filesystem::exists("/dev/dxg", ignored);  // WSL's
}

DeviceList probeDevices() {
  DeviceList devices;
  devices.cpu = probeCpu();
#ifdef KS_WITH_CUDA
  cuda::probeCards(devices);
#else
  devices.whyNoCard = hasCardDriver() ? "this build was made without the CUDA toolkit" : kNoDriver;
#endif
  if (const char* limits = std::getenv("KERNELSCOPE_CARD_LIMITS"); limits != nullptr && *limits != 0) {
    if (!limited({}, limits))
      return {devices.cpu, {}, "KERNELSCOPE_CARD_LIMITS is not three whole numbers such as 14,4096,64"};
    for (Device& card : devices.cards) card = limited(card, limits).value();
  }
  return devices;
}

}  // namespace ks
