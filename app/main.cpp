#include "app/session/askpass.h"
#include "app/shell/launch.h"

int main(int argc, char** argv) {
  if (const auto status = ks::app::runAsAskpass(argc, argv)) return *status;
  return ks::app::launch(argc, argv);
}
