#include "gpu/runtime/probe.h"

#include <fstream>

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

Device probeCpu() {
  Device cpu;
  cpu.name = processorName();
  cpu.processors = threadCount();
  return cpu;
}

DeviceList probeDevices() {
  DeviceList devices;
  devices.cpu = probeCpu();
#ifdef KS_WITH_CUDA
  cuda::probeCards(devices);
#else
  devices.whyNoCard = "this build was made without the CUDA toolkit";
#endif
  return devices;
}

}  // namespace ks
