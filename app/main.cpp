#include "app/io/environment.h"
#include "app/session/askpass.h"
#include "app/shell/launch.h"
#include "gpu/platform/platform.h"

int main(int argc, char** argv) {
  ks::platform::prepareProcess();
  if (const auto status = ks::app::runAsAskpass(argc, argv)) return *status;
#ifdef KS_ENVIRONMENT
  ks::app::fallBackOnEnvironment(KS_ENVIRONMENT);
#endif
  return ks::app::launch(argc, argv);
}
