#include "gpu/wire/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "gpu/runtime/error.h"
#include "gpu/runtime/stopwatch.h"

namespace ks::wire {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }

 private:
  int number_;
};

struct Ends {
  Descriptor reading;
  Descriptor writing;
};

Ends makeEnds() {
  std::array<int, 2> numbers{};
  if (pipe2(numbers.data(), O_CLOEXEC) != 0)
    throw Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  return {Descriptor(numbers[0]), Descriptor(numbers[1])};
}

class StreamPipe : public Pipe {
 public:
  StreamPipe(Descriptor in, Descriptor out, Descriptor errors = Descriptor(),
             decltype(Program::said) listener = {})
      : in_(std::move(in)), out_(std::move(out)), errors_(std::move(errors)), listener_(std::move(listener)) {
    std::signal(SIGPIPE, SIG_IGN);
    for (const int number : {in_.number(), out_.number(), errors_.number(), alarm_.writing.number()}) {
      if (number >= 0) fcntl(number, F_SETFL, fcntl(number, F_GETFL) | O_NONBLOCK);
    }
  }

  std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) override {
    const Stopwatch waited;
    while (true) {
      std::array<pollfd, 3> wanted{
          {{alarm_.reading.number(), POLLIN}, {in_.number(), POLLIN}, {errors_.number(), POLLIN}}};
      const double leftMs = static_cast<double>(patience.count()) - 1e3 * waited.seconds();
      poll(wanted.data(), wanted.size(), static_cast<int>(std::clamp(leftMs + 1, 0.0, 1e9)));
      if (wanted[0].revents != 0) return std::nullopt;
      if (wanted[2].revents != 0) readErrors();
      const ssize_t count = ::read(in_.number(), bytes.data(), bytes.size());
      if (count > 0) return count;
      if (count == 0 || (errno != EAGAIN && errno != EINTR)) return std::nullopt;
      if (leftMs <= 0) return 0;
    }
  }

  bool write(std::span<const std::byte> bytes) override {
    while (!bytes.empty()) {
      std::array<pollfd, 2> wanted{{{alarm_.reading.number(), POLLIN}, {out_.number(), POLLOUT}}};
      poll(wanted.data(), wanted.size(), -1);
      if (wanted[0].revents != 0) return false;
      const ssize_t count = ::write(out_.number(), bytes.data(), bytes.size());
      if (count < 0 && errno != EAGAIN && errno != EINTR) return false;
      if (count > 0) bytes = bytes.subspan(count);
    }
    return true;
  }

  void interrupt() override { std::ignore = ::write(alarm_.writing.number(), "", 1); }

  std::string close() override {
    interrupt();
    in_ = Descriptor();
    out_ = Descriptor();
    return {};
  }

 protected:
  /// Returns whether there may be more at once.
  bool readErrors() {
    constexpr std::size_t kKept = 1000;
    std::array<char, 4096> block{};
    const ssize_t count = errors_.number() < 0 ? -1 : ::read(errors_.number(), block.data(), block.size());
    if (count == 0) errors_ = Descriptor();
    if (count > 0) said_.append(block.data(), count);
    if (said_.size() > kKept) said_.erase(0, said_.size() - kKept);
    if (count > 0 && listener_ && said_.ends_with('\n')) listener_(lastWords(1));
    return count > 0;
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

 private:
  Descriptor in_;
  Descriptor out_;
  Descriptor errors_;
  decltype(Program::said) listener_;
  Ends alarm_ = makeEnds();  ///< readable for good once it is interrupted
  std::string said_;
};

class ChildPipe final : public StreamPipe {
 public:
  using StreamPipe::StreamPipe;
  ~ChildPipe() override { reap(); }

  void adopt(pid_t child, bool leadsGroup) {
    child_ = child;
    leadsGroup_ = leadsGroup;
  }

  std::string close() override { return reap(); }

 private:
  std::optional<int> statusWithin(double seconds) {
    for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      int status = 0;
      if (waitpid(child_, &status, WNOHANG) != 0) return status;
      if (waited.seconds() > seconds) return std::nullopt;
      readErrors();
    }
  }

  std::string reap() {
    StreamPipe::close();
    if (child_ == 0) return {};
    const std::optional<int> status = statusWithin(1);
    if (!status) {  // a scheduler's client gives its place back on SIGTERM
      kill(leadsGroup_ ? -child_ : child_, SIGTERM);
      if (!statusWithin(0.5)) {
        kill(leadsGroup_ ? -child_ : child_, SIGKILL);
        statusWithin(30);
      }
    }
    child_ = 0;
    for (int blocks = 0; blocks < 16 && readErrors();) ++blocks;
    if (status && WIFSIGNALED(*status))
      return fmt::format("its process ended by signal {}: {}", WTERMSIG(*status),
                         strsignal(WTERMSIG(*status)));
    const bool silent = lastWords().empty() && status && WEXITSTATUS(*status) != 0;
    return silent ? fmt::format("its process ended with status {}", WEXITSTATUS(*status)) : lastWords();
  }

  pid_t child_ = 0;
  bool leadsGroup_ = false;
};

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& changes) {
  std::vector<std::string> all = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(changes, [name](const std::string& change) { return change.starts_with(name); }))
      all.emplace_back(*entry);
  }
  return all;
}

bool& isEngine() {
  static bool engine = false;
  return engine;
}

}  // namespace

// The shell only hands its arguments on. It is there to ignore Ctrl+C, which is to stop a run and not its
// link.
std::unique_ptr<Pipe> spawn(const Program& program) {
  std::vector<std::string> arguments{"sh", "-c", R"(trap '' INT; exec "$@")", "sh"};
  arguments.insert(arguments.end(), program.arguments.begin(), program.arguments.end());
  std::vector<std::string> environment = environmentWith(program.environment);
  Ends in = makeEnds();
  Ends out = makeEnds();
  Ends errors = makeEnds();
  auto pipe = std::make_unique<ChildPipe>(std::move(out.reading), std::move(in.writing),
                                          std::move(errors.reading), program.said);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.reading.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.writing.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writing.number(), STDERR_FILENO);
  sigset_t usual;
  sigemptyset(&usual);
  sigaddset(&usual, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &usual);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGDEF | (program.keepsTerminal ? 0 : POSIX_SPAWN_SETSID));
  pid_t child = 0;
  const int failure = posix_spawn(&child, "/bin/sh", &actions, &attributes, pointersTo(arguments).data(),
                                  pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error(fmt::format("cannot start a process: {}", std::strerror(failure)));
  pipe->adopt(child, !program.keepsTerminal);
  return pipe;
}

std::unique_ptr<Pipe> standardStreams() {
  isEngine() = true;
  Descriptor in(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
  Descriptor out(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return std::make_unique<StreamPipe>(std::move(in), std::move(out));
}

std::pair<std::unique_ptr<Pipe>, std::unique_ptr<Pipe>> pipePair() {
  Ends there = makeEnds();
  Ends back = makeEnds();
  return {std::make_unique<StreamPipe>(std::move(back.reading), std::move(there.writing)),
          std::make_unique<StreamPipe>(std::move(there.reading), std::move(back.writing))};
}

std::filesystem::path enginePath() {
  if (const char* named = std::getenv("KERNELSCOPE_ENGINE"); named != nullptr && *named != 0) return named;
  // An engine's file may have been replaced or removed since it started.
  if (isEngine()) return fmt::format("/proc/{}/exe", getpid());
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).replace_filename("kernelscope-engine");
}

}  // namespace ks::wire
