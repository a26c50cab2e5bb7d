#include "app/shell/launch.h"

int main(int argc, char** argv) {
  return ks::app::launch(argc, argv);
}
