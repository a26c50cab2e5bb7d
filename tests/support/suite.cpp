// The main function of every test program: PROGRAM SUITE [FUNCTION...]

#include "tests/support/suite.h"

#include <filesystem>
#include <iostream>
#include <map>
#include <string>

#include "app/session/askpass.h"
#include "gpu/platform/platform.h"
#include "tests/support/fixtures.h"

namespace ks::test {
namespace {

std::map<std::string, Suite::Main>& suites() {
  static std::map<std::string, Suite::Main> all;
  return all;
}

}  // namespace

Suite::Suite(const char* source, Main run) {
  suites().emplace(std::filesystem::path(source).stem().string(), run);
}

}  // namespace ks::test

int main(int argc, char** argv) {
  ks::platform::prepareProcess();
  if (const auto status = ks::app::runAsAskpass(argc, argv)) return *status;
  const auto engine = std::filesystem::path(ks::test::programPath())
                          .replace_filename("kernelscope-engine" + ks::platform::programSuffix());
  qputenv("KERNELSCOPE_ENGINE", engine.string().c_str());
  const auto& suites = ks::test::suites();
  const auto suite = suites.find(argc > 1 ? argv[1] : "");
  // The suite's name becomes the application's, so suites that run side by side share no settings.
  if (suite != suites.end()) return suite->second(argc - 1, argv + 1);

  std::cerr << "Usage: " << argv[0] << " SUITE [FUNCTION[:ROW]...], where SUITE is one of:\n";
  for (const auto& [name, run] : suites) std::cerr << "  " << name << '\n';
  return 2;
}
