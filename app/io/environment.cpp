#include "app/io/environment.h"

#include <QFile>
#include <QStandardPaths>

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
  // Some builds of PROJ find their database only so. A system's GDAL must keep its own.
  if (qEnvironmentVariableIsEmpty("PROJ_DATA") &&
      QStandardPaths::findExecutable("ogr2ogr").startsWith(root + '/'))
    qputenv("PROJ_DATA", root + "/share/proj");
  if (qEnvironmentVariableIsEmpty("TZDIR") && !QFile(platform::timeZoneFolder() / "zone.tab").exists())
    qputenv("TZDIR", root + "/share/zoneinfo");
}

}  // namespace ks::app
