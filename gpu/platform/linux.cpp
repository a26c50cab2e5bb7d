#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>
#include <utility>

#include "gpu/platform/platform.h"
#include "gpu/runtime/error.h"

namespace ks::platform {
namespace {

namespace fs = std::filesystem;

constexpr const char* kChecksumAttribute = "user.kernelscope.sha256";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<std::size_t> entriesIn(const char* folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) return std::nullopt;
  return std::distance(entries, {});
}

std::size_t heapBytes() {
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  const struct mallinfo heap = mallinfo();  // right up to 4 GiB
  return std::size_t{static_cast<unsigned>(heap.uordblks)} + static_cast<unsigned>(heap.hblkhd);
#endif
}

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

class PolledStreams final : public Streams {
 public:
  PolledStreams(Descriptor in, Descriptor out, Descriptor errors = Descriptor())
      : in_(std::move(in)), out_(std::move(out)), errors_(std::move(errors)) {
    std::signal(SIGPIPE, SIG_IGN);
    for (const int number : {in_.number(), out_.number(), errors_.number(), alarm_.writing.number()}) {
      if (number >= 0) fcntl(number, F_SETFL, fcntl(number, F_GETFL) | O_NONBLOCK);
    }
  }

  std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) override {
    std::array<pollfd, 3> wanted{
        {{alarm_.reading.number(), POLLIN}, {in_.number(), POLLIN}, {errors_.number(), POLLIN}}};
    poll(wanted.data(), wanted.size(), static_cast<int>(patience.count()));
    if (wanted[0].revents != 0) return std::nullopt;
    const ssize_t count = ::read(in_.number(), bytes.data(), bytes.size());
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return std::nullopt;
    return std::max<ssize_t>(count, 0);
  }

  std::string readErrors() override {
    std::array<char, 4096> block{};
    const ssize_t count = errors_.number() < 0 ? -1 : ::read(errors_.number(), block.data(), block.size());
    if (count == 0) errors_ = Descriptor();
    return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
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

  void close() override {
    interrupt();
    in_ = Descriptor();
    out_ = Descriptor();
  }

 private:
  Descriptor in_;
  Descriptor out_;
  Descriptor errors_;
  Ends alarm_ = makeEnds();  ///< readable for good once it is interrupted
};

class SpawnedChild final : public Child {
 public:
  SpawnedChild(pid_t id, bool leadsGroup) : id_(id), leadsGroup_(leadsGroup) {}

  std::optional<Ending> ending() override {
    int status = 0;
    if (waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
    if (!WIFSIGNALED(status)) return Ending{WEXITSTATUS(status)};
    return Ending{.crash = fmt::format("signal {}: {}", WTERMSIG(status), strsignal(WTERMSIG(status)))};
  }

  void askToEnd() override { ::kill(leadsGroup_ ? -id_ : id_, SIGTERM); }
  void kill() override { ::kill(leadsGroup_ ? -id_ : id_, SIGKILL); }

 private:
  pid_t id_;
  bool leadsGroup_;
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

}  // namespace

// The machine

int usableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::string processorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return {};
}

std::int64_t lastCacheBytes() {
  return std::max<std::int64_t>(0, sysconf(_SC_LEVEL3_CACHE_SIZE));
}

bool hasCardDriver() {
  std::error_code ignored;
  return fs::exists("/dev/nvidiactl", ignored) || fs::exists("/dev/dxg", ignored);  // the second is WSL's
}

std::string whyCardIsUnused() {
  return "this build was made without the CUDA toolkit";
}

std::string displayPlatforms() {
  return fmt::format("{}{}", variable("DISPLAY").empty() ? "" : "xcb;",
                     variable("WAYLAND_DISPLAY").empty() ? "" : "wayland;");
}

fs::path timeZoneFolder() {
  return "/usr/share/zoneinfo";
}

std::string howToInstall(const std::string& program, const std::string& package) {
  return fmt::format("install the package {}, for its program {}", package, program);
}

Library::Library(const std::string& name, int version, const std::string& folder)
    : file(fmt::format("lib{}.so.{}", name, version)), handle(dlopen(file.c_str(), RTLD_NOW)) {
  if (handle == nullptr) handle = dlopen((folder + '/' + file).c_str(), RTLD_NOW);
}

void* Library::find(const char* symbol) const {
  return dlsym(handle, symbol);
}

// This process

void prepareProcess() {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then reported as a full disk is
  std::signal(SIGPIPE, SIG_IGN);  // the files are still to be written when nobody reads the report any more
}

fs::path runningProgram() {
  return fmt::format("/proc/{}/exe", getpid());
}

fs::path programFolder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::string programSuffix() {
  return {};
}

void endProcessIn(std::chrono::seconds delay) {
  alarm(static_cast<unsigned>(delay.count()));
}

std::int64_t parentProcess() {
  return getppid();
}

void endParent(std::int64_t parent) {
  if (getppid() == parent) kill(static_cast<pid_t>(parent), SIGTERM);
}

std::optional<std::size_t> residentBytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  if (!(std::ifstream("/proc/self/statm") >> mapped >> resident)) return std::nullopt;
  return resident * sysconf(_SC_PAGESIZE);
}

Holdings holdings() {
  malloc_trim(0);
  return {heapBytes(), entriesIn("/proc/self/fd"), entriesIn("/proc/self/task")};
}

void steadyAllocator(char** arguments) {
  // Left alone, glibc raises this after a large block is freed, and other threads' heaps then keep megabytes
  // at hand.
  mallopt(M_TRIM_THRESHOLD, 128 << 10);

  // The freed blocks that each thread keeps at hand count as in use, and those caches fill for hundreds of
  // cycles. They can be turned off only as a program starts.
  const std::string tunables = variable("GLIBC_TUNABLES");
  // A privileged program is not given its tunables, and would start again for ever.
  if (tunables.find("glibc.malloc.tcache_count=") != std::string::npos || getauxval(AT_SECURE) != 0) return;
  // Run through the dynamic loader by name, the program is not what /proc/self/exe names.
  if (getauxval(AT_BASE) == 0) return;
  setenv("GLIBC_TUNABLES", (tunables + (tunables.empty() ? "" : ":") + "glibc.malloc.tcache_count=0").c_str(),
         1);
  std::error_code ignored;
  execv(fs::read_symlink("/proc/self/exe", ignored).c_str(), arguments);
}

// The terminal

bool isTerminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0;
}

bool hasTypedInput() {
  pollfd input{STDIN_FILENO, POLLIN};
  return poll(&input, 1, 0) > 0;
}

bool readerHasGone() {
  return errno == EPIPE;
}

std::shared_ptr<void> keepEcho() {
  termios before{};
  tcgetattr(STDERR_FILENO, &before);
  return {nullptr, [before](void*) {
            termios now{};
            if (tcgetattr(STDERR_FILENO, &now) == 0 && (before.c_lflag & ~now.c_lflag & ECHO) != 0)
              tcsetattr(STDERR_FILENO, TCSAFLUSH, &before);
          }};
}

// Files

fs::path absolutePath(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored);
}

fs::path resolvedPath(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path place = absolutePath(path);
  // A link to a file that is not there yet is written through, and weakly_canonical does not follow it.
  for (int links = 0; links < kMostLinks && fs::is_symlink(place, error); ++links)
    place = place.parent_path() / fs::read_symlink(place, error);
  const fs::path canonical = fs::weakly_canonical(place, error);
  return error ? place : canonical;
}

int openFile(const fs::path& path, bool forWriting) {
  constexpr mode_t kForAll = 0666;
  return open(path.c_str(), (forWriting ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY) | O_CLOEXEC, kForAll);
}

bool mayWrite(const fs::path& path) {
  return access(path.c_str(), W_OK) == 0;
}

std::shared_ptr<const fs::path> unicodeAlias(const fs::path& folder) {
  Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (opened.number() < 0) return nullptr;
  const fs::path name = fmt::format("/proc/self/fd/{}", opened.number());
  const auto both = std::make_shared<std::pair<Descriptor, fs::path>>(std::move(opened), name);
  return {both, &both->second};
}

std::error_code linkFile(const fs::path& file, const fs::path& name) {
  std::error_code error;
  fs::create_symlink(file, name, error);
  return error;
}

void noteChecksum(const fs::path& file, const std::string& checksum) {
  setxattr(file.c_str(), kChecksumAttribute, checksum.data(), checksum.size(), 0);
}

std::string notedChecksum(const fs::path& file) {
  std::string noted(256, '\0');
  noted.resize(std::max<ssize_t>(0, getxattr(file.c_str(), kChecksumAttribute, noted.data(), noted.size())));
  return noted;
}

std::optional<std::string> fromCodePage(const std::string& /*bytes*/, const std::string& /*encoding*/) {
  return std::nullopt;
}

// Other processes

std::vector<std::string> subsystemShell(const std::string& /*host*/) {
  return {};
}

// The first shell only hands its arguments on. It is there to ignore Ctrl+C, which is to stop a run and not
// its link.
std::pair<std::unique_ptr<Streams>, std::unique_ptr<Child>> startChild(const Program& program) {
  std::vector<std::string> arguments{"sh", "-c", R"(trap '' INT; exec "$@")", "sh"};
  arguments.insert(arguments.end(), program.arguments.begin(), program.arguments.end());
  if (program.arguments.empty()) arguments.insert(arguments.end(), {"/bin/sh", "-c", program.commandLine});
  std::vector<std::string> environment = environmentWith(program.environment);
  Ends in = makeEnds();
  Ends out = makeEnds();
  Ends errors = makeEnds();
  auto streams = std::make_unique<PolledStreams>(std::move(out.reading), std::move(in.writing),
                                                 std::move(errors.reading));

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
  return {std::move(streams), std::make_unique<SpawnedChild>(child, !program.keepsTerminal)};
}

std::pair<std::unique_ptr<Streams>, std::unique_ptr<Streams>> joinedStreams() {
  Ends there = makeEnds();
  Ends back = makeEnds();
  return {std::make_unique<PolledStreams>(std::move(back.reading), std::move(there.writing)),
          std::make_unique<PolledStreams>(std::move(there.reading), std::move(back.writing))};
}

std::unique_ptr<Streams> takeStandardStreams() {
  Descriptor in(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
  Descriptor out(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return std::make_unique<PolledStreams>(std::move(in), std::move(out));
}

void Confinement::enter() const {
  const auto limit = [](auto resource, std::int64_t most) {
    const rlimit both{static_cast<rlim_t>(most), static_cast<rlim_t>(most)};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_DATA, bytes_);
  limit(RLIMIT_CPU, time_.count());
  limit(RLIMIT_CORE, 0);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::shared_ptr<void> Confinement::afterStart(std::int64_t /*process*/) const {
  return nullptr;
}

}  // namespace ks::platform
