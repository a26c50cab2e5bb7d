#include "app/storage/link_check.h"

namespace ks::app {

void checkUpdate(const Request& /*request*/, const Update& update) {
  if (update.location) checkDevices({update.location->cpu});
}

void checkDevices(const DeviceList& devices) {
  if (devices.cpu.backend != Backend::Cpu) throw Error("cpu: it is no CPU");
}

}  // namespace ks::app
