// For each FILE.cu with its FILE.ptx, prints one line of JSON: the launch, and what the model makes of it.
// agreement.py runs this.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>

#include "gpu/warps/exercise.h"

namespace {

using namespace ks::warps;

std::string contentOf(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

template <class Items, class Format>
std::string joined(const Items& items, Format format) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ",").append(format(item));
  return text;
}

std::string jsonOf(const std::vector<Buffer>& buffers) {
  return joined(buffers, [](const Buffer& buffer) {
    return fmt::format(R"("{}":[{}])", buffer.name, fmt::join(buffer.words, ","));
  });
}

std::string jsonOf(const Dim3& shape) {
  return fmt::format("[{},{},{}]", shape.x, shape.y, shape.z);
}

}  // namespace

int main(int argc, char** argv) try {
  for (std::filesystem::path path : std::span(argv, argc).subspan(1)) {
    Kernel kernel;
    kernel.name = path.stem().string();
    kernel.source = contentOf(path);
    kernel.ptx = contentOf(path.replace_extension(".ptx"));
    const Result result = examine(kernel);
    for (const Diagnostic& diagnostic : result.diagnostics)
      fmt::print(stderr, "{}:{}: {}\n", kernel.name, diagnostic.line, diagnostic.message);

    const Launch& launch = result.launch;
    const Report& report = result.report;
    const auto size = [](const Size& each) { return std::to_string(each.value); };
    const auto count = [&](const Counter& each) {
      return fmt::format(R"("{}":{})", each.key, report.counts.*each.member);
    };
    const auto fault = [](const Fault& each) { return fmt::format(R"("{}")", nameOf(each.kind)); };
    fmt::print(R"({{"name":"{}","grid":{},"block":{},"shared":{},"sizes":[{}],"buffers":{{{}}},)",
               kernel.name, jsonOf(launch.grid), jsonOf(launch.block), launch.sharedBytes,
               joined(launch.sizes, size), jsonOf(launch.buffers));
    fmt::print(R"("constants":{{{}}},"counts":{{{}}},"faults":[{}],"output":[{}]}})"
               "\n",
               jsonOf(launch.constants), joined(kCounters, count), joined(report.faults, fault),
               fmt::join(result.ran() ? report.buffers.back().words : std::vector<std::uint32_t>(), ","));
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
