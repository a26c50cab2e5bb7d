#include <fmt/format.h>

#include <QJsonArray>

#include "app/cli/report.h"

namespace ks::app {
namespace {

QJsonObject addCeilings(std::string& text, const lab::Ceilings& ceilings) {
  struct Line {
    const char* key;
    const char* title;
    double rate;
  };
  QJsonObject json;
  for (const Line& line : {Line{"memory_bytes", "Memory", ceilings.memory},
                           {"cache_bytes", "Cache", ceilings.cache},
                           {"first_cache_bytes", "L1 cache", ceilings.firstCache},
                           {"to_card_bytes", "Copies to the card", ceilings.toCard},
                           {"from_card_bytes", "Copies from the card", ceilings.fromCard},
                           {"tensor_operations", "Tensor cores", ceilings.tensor},
                           {"single_operations", "Single precision", ceilings.singlePrecision},
                           {"double_operations", "Double precision", ceilings.doublePrecision},
                           {"one_core_operations", "One core, vectors", ceilings.oneCore},
                           {"scalar_operations", "One core, scalars", ceilings.scalar}}) {
    if (line.rate == 0) continue;
    json[line.key] = line.rate;
    text += fmt::format("{:8}{:<21}{:>10.1f} {}\n", "", line.title, line.rate / 1e9,
                        std::string_view(line.key).ends_with("bytes") ? "GB/s" : "G operations/s");
  }
  return json;
}

}  // namespace

Report devicesReport(const DeviceList& devices, std::span<const lab::Ceilings> ceilings) {
  std::vector<Device> all{devices.cpu};
  all.insert(all.end(), devices.cards.begin(), devices.cards.end());

  Report report;
  QJsonArray entries;
  for (const Device& device : all) {
    QJsonObject entry{
        {"id", device.id().c_str()}, {"name", device.name.c_str()}, {"processors", device.processors}};
    report.text += fmt::format("{:<8}{}, ", device.id(), device.name);
    if (device.backend == Backend::Cuda) {
      entry["memory_bytes"] = static_cast<qint64>(device.memoryBytes);
      entry["shared_bytes"] = static_cast<qint64>(device.sharedBytes);
      report.text += fmt::format("{} multiprocessors, {} MB, {} KB of shared memory a block\n",
                                 device.processors, device.memoryBytes >> 20, device.sharedBytes >> 10);
    } else {
      report.text += fmt::format("{} threads\n", device.processors);
    }
    for (const lab::Ceilings& measured : ceilings) {
      if (measured.device.id() == device.id()) entry["ceilings"] = addCeilings(report.text, measured);
    }
    entries.append(entry);
  }
  if (devices.cards.empty()) report.text += fmt::format("No CUDA device: {}.\n", devices.whyNoCard);
  report.json = {
      {"devices", entries},
      {"why_no_cuda", devices.cards.empty() ? QJsonValue(devices.whyNoCard.c_str()) : QJsonValue()}};
  return report;
}

}  // namespace ks::app
