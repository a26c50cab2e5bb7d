#include <fmt/format.h>

#include <QJsonArray>

#include "app/cli/commands.h"

namespace ks::app {

Report devicesReport(const DeviceList& devices) {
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
    entries.append(entry);
  }
  if (devices.cards.empty()) report.text += fmt::format("No CUDA device: {}.\n", devices.whyNoCard);
  report.json = {
      {"devices", entries},
      {"why_no_cuda", devices.cards.empty() ? QJsonValue(devices.whyNoCard.c_str()) : QJsonValue()}};
  return report;
}

}  // namespace ks::app
