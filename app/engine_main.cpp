#include <cstdio>
#include <string_view>

#include "gpu/platform/platform.h"
#include "gpu/wire/link.h"
#include "gpu/wire/process.h"
#include "gpu/wire/server.h"

int main(int argc, char** argv) try {
  using namespace ks::wire;
  ks::platform::prepareProcess();
  const std::string_view flag = argc > 1 ? argv[1] : "";
  if (argc == 2 && flag == "--version") return std::puts(greeting().c_str()) < 0 ? 1 : 0;
  if (argc > 1 || ks::platform::isTerminal(stdin)) {
    constexpr const char* kUsage = R"(kernelscope-engine runs Kernelscope's jobs for a client on its standard
input and output, which must not be a terminal. Start it through
`kernelscope --host NAME` or `kernelscope --engine COMMAND`.
)";
    std::fputs(kUsage, flag == "--help" ? stdout : stderr);
    return flag == "--help" ? 0 : 2;
  }
  // A job that does not stop is ended with the process, and the driver then frees the card.
  const std::string trouble =
      serve(*standardStreams(), {.leaving = [] { ks::platform::endProcessIn(std::chrono::seconds(2)); }});
  if (!trouble.empty()) std::fprintf(stderr, "kernelscope-engine: %s\n", trouble.c_str());
  return trouble.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kernelscope-engine: %s\n", error.what());
  return 1;
}
