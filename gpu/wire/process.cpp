#include "gpu/wire/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "gpu/runtime/stopwatch.h"

namespace ks::wire {
namespace {

class ProcessPipe final : public Pipe {
 public:
  explicit ProcessPipe(std::unique_ptr<platform::Streams> streams,
                       std::unique_ptr<platform::Child> child = {}, Listener listener = {})
      : streams_(std::move(streams)), child_(std::move(child)), listener_(std::move(listener)) {}
  ~ProcessPipe() override { reap(); }

  std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) override {
    const Stopwatch waited;
    while (true) {
      const double leftMs = static_cast<double>(patience.count()) - 1e3 * waited.seconds();
      const std::optional<std::size_t> count = streams_->read(
          bytes, std::chrono::milliseconds(static_cast<int>(std::clamp(leftMs + 1, 0.0, 1e9))));
      readErrors();
      if (count != 0U || leftMs <= 0) return count;
    }
  }

  bool write(std::span<const std::byte> bytes) override { return streams_->write(bytes); }
  void interrupt() override { streams_->interrupt(); }
  std::string close() override { return reap(); }

 private:
  /// Returns whether there may be more at once.
  bool readErrors() {
    constexpr std::size_t kKept = 1000;
    const std::string more = streams_->readErrors();
    if (more.empty()) return false;
    said_ += more;
    if (said_.size() > kKept) said_.erase(0, said_.size() - kKept);
    if (listener_ && said_.ends_with('\n')) listener_(lastWords(1));
    return true;
  }

  /// The last lines on standard error, as one.
  std::string lastWords(int mostLines = 4) const {
    std::string words;
    std::string_view rest = said_;
    for (int lines = 0; lines < mostLines; ++lines) {
      rest = rest.substr(0, rest.find_last_not_of(". \r\n") + 1);
      if (rest.empty()) break;
      const std::size_t start = rest.find_last_of("\r\n") + 1;
      words = fmt::format("{}{}{}", rest.substr(start), words.empty() ? "" : "; ", words);
      rest = rest.substr(0, start);
    }
    std::ranges::replace_if(
        words, [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
    return words;
  }

  std::optional<platform::Child::Ending> endingWithin(double seconds) {
    for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      if (auto ending = child_->ending()) return ending;
      if (waited.seconds() > seconds) return std::nullopt;
      readErrors();
    }
  }

  std::string reap() {
    streams_->close();
    if (!child_) return {};
    const std::optional<platform::Child::Ending> ending = endingWithin(1);
    if (!ending) {
      child_->askToEnd();  // a scheduler's client then gives its place back
      if (!endingWithin(0.5)) {
        child_->kill();
        endingWithin(30);
      }
    }
    child_.reset();
    for (int blocks = 0; blocks < 16 && readErrors();) ++blocks;
    if (ending && !ending->crash.empty()) return "its process ended by " + ending->crash;
    if (ending && ending->status != 0 && lastWords().empty())
      return fmt::format("its process ended with status {}", ending->status);
    return lastWords();
  }

  std::unique_ptr<platform::Streams> streams_;
  std::unique_ptr<platform::Child> child_;
  Listener listener_;
  std::string said_;
};

bool& isEngine() {
  static bool engine = false;
  return engine;
}

std::filesystem::path namedOrBeside(const std::string& suffix) {
  if (const char* named = std::getenv("KERNELSCOPE_ENGINE"); named != nullptr && *named != 0) return named;
  return isEngine() ? platform::runningProgram()
                    : platform::programFolder() / ("kernelscope-engine" + suffix);
}

}  // namespace

std::unique_ptr<Pipe> spawn(const platform::Program& program, Listener listener) {
  auto [streams, child] = platform::startChild(program);
  return std::make_unique<ProcessPipe>(std::move(streams), std::move(child), std::move(listener));
}

std::unique_ptr<Pipe> standardStreams() {
  isEngine() = true;
  return std::make_unique<ProcessPipe>(platform::takeStandardStreams());
}

std::pair<std::unique_ptr<Pipe>, std::unique_ptr<Pipe>> pipePair() {
  auto [first, second] = platform::joinedStreams();
  return {std::make_unique<ProcessPipe>(std::move(first)), std::make_unique<ProcessPipe>(std::move(second))};
}

std::filesystem::path enginePath() {
  return namedOrBeside(platform::programSuffix());
}

std::filesystem::path serversEnginePath() {
  return namedOrBeside("");
}

}  // namespace ks::wire
