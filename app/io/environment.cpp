#include "app/io/environment.h"

#include <QFile>

#include "gpu/platform/platform.h"

namespace ks::app {

void fallBackOnEnvironment(const char* folder) {
  QByteArray root = folder;
  if (qEnvironmentVariableIsSet("KERNELSCOPE_ENVIRONMENT")) root = qgetenv("KERNELSCOPE_ENVIRONMENT");
  if (root.isEmpty()) return;
  // Last, since the system's ssh knows the site's settings.
  QByteArray usual = qgetenv("PATH");
  if (usual.isEmpty()) usual = "/usr/bin:/bin";
  qputenv("PATH", usual + ':' + root + "/bin");
  if (qEnvironmentVariableIsEmpty("TZDIR") && !QFile(platform::timeZoneFolder() / "zone.tab").exists())
    qputenv("TZDIR", root + "/share/zoneinfo");
}

}  // namespace ks::app
