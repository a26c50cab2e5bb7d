// All that Kernelscope asks of the operating system, beyond what C++ and Qt offer. A build has linux.cpp or
// windows.cpp, and no other file of the program asks which system it is on.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ks::platform {

// The machine

/// The cores that this process may run on, which a scheduler or `taskset` may have narrowed.
int usableCores();
std::string processorName();    ///< empty if it is not known
std::int64_t lastCacheBytes();  ///< 0 if it is not known
bool hasCardDriver();

/// What a build without CUDA says where there is a driver.
std::string whyCardIsUnused();

/// Qt's platform plugins that may reach a display, each followed by a semicolon.
std::string displayPlatforms();

/// Where zone.tab is.
std::filesystem::path timeZoneFolder();

/// What to tell a user who lacks `program`, which Debian has in `package`.
std::string howToInstall(const std::string& program, const std::string& package);

/// Loads one of NVIDIA's libraries, such as "cufft", for good: from the loader's path, or else from `folder`.
struct Library {
  Library(const std::string& name, int version, const std::string& folder);
  void* find(const char* symbol) const;

  std::string file;
  void* handle = nullptr;  ///< null if it is not there
};

// This process

/// Call it first. Text is then UTF-8, and a failed write is an error, not the end of the process.
void prepareProcess();

/// It stays this program's even if the file is replaced or removed.
std::filesystem::path runningProgram();
std::filesystem::path programFolder();
std::string programSuffix();  ///< such as ".exe"

void endProcessIn(std::chrono::seconds delay);

std::int64_t parentProcess();
/// Ends it, unless it has ended already.
void endParent(std::int64_t parent);

std::optional<std::size_t> residentBytes();

/// What a leak would make grow.
struct Holdings {
  std::optional<std::size_t> heapBytes;
  std::optional<std::size_t> openFiles;
  std::optional<std::size_t> threads;
};

/// It first hands back the memory that the allocator keeps at hand.
Holdings holdings();

/// Has the allocator keep as little at hand as it can, so that `holdings` is steady. That may start the
/// program again with these arguments.
void steadyAllocator(char** arguments);

// The terminal

bool isTerminal(std::FILE* stream);
bool hasTypedInput();

/// Whether the write that has just failed did so because nobody reads any more.
bool readerHasGone();

/// While the result lives, the terminal's echo is remembered. It is put back at the end.
std::shared_ptr<void> keepEcho();

// Files

/// Whether a file's name is any bytes. If not, it is UTF-16.
inline constexpr bool kNamesAreBytes = std::is_same_v<std::filesystem::path::value_type, char>;

std::filesystem::path absolutePath(const std::filesystem::path& path);
/// One name for all the ways to spell a file's, whether or not it exists. Links are followed.
std::filesystem::path resolvedPath(const std::filesystem::path& path);

/// A descriptor that no child inherits, or -1 with errno set. Writing makes the file anew.
int openFile(const std::filesystem::path& path, bool forWriting);
bool mayWrite(const std::filesystem::path& path);

/// A name for the folder that is valid Unicode, for as long as the result lives. Null with errno set if there
/// is no such folder.
std::shared_ptr<const std::filesystem::path> unicodeAlias(const std::filesystem::path& folder);

/// Makes `name` show the content of `file`, without a copy if it can.
std::error_code linkFile(const std::filesystem::path& file, const std::filesystem::path& name);

/// A checksum that is stored with a file but outside its content, if the file system can do that.
void noteChecksum(const std::filesystem::path& file, const std::string& checksum);
std::string notedChecksum(const std::filesystem::path& file);

/// Text as UTF-8, on a system whose Qt has no ICU and so lacks its code pages; else nothing, as for an
/// unknown `encoding`. A line with bytes that mean nothing in it has U+FFFD.
std::optional<std::string> fromCodePage(const std::string& bytes, const std::string& encoding);

// Other processes

struct Program {
  std::vector<std::string> arguments;    ///< the first is looked for on the PATH; no shell reads any of them
  std::string commandLine;               ///< for the system's shell, if there are no arguments
  std::vector<std::string> environment;  ///< NAME=value, on top of this process's
  bool keepsTerminal = false;            ///< it may ask for a password there. Ctrl+C does not end it.
};

/// The arguments that start a Linux shell on this machine, if `host` is the name for one. Otherwise none.
std::vector<std::string> subsystemShell(const std::string& host);

/// A pipe each way. One thread may read while another writes.
class Streams {
 public:
  Streams() = default;
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  virtual ~Streams() = default;

  /// How many bytes came, or nothing at the end. It returns 0 early if there is something for `readErrors`.
  virtual std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) = 0;
  /// Some of what a child has written to its standard error. It does not wait.
  virtual std::string readErrors() = 0;
  virtual bool write(std::span<const std::byte> bytes) = 0;
  /// Ends reading and writing, also where they wait. Any thread may call it.
  virtual void interrupt() = 0;
  /// The other end then sees the end. Errors can still be read.
  virtual void close() = 0;
};

class Child {
 public:
  struct Ending {
    int status = 0;
    std::string crash;  ///< such as "signal 11: Segmentation fault"; empty if it exited
  };

  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  virtual ~Child() = default;

  /// Nothing while it runs. It does not wait, and must not be asked again once it has an answer.
  virtual std::optional<Ending> ending() = 0;
  virtual void askToEnd() = 0;
  virtual void kill() = 0;
};

/// These throw Error.
std::pair<std::unique_ptr<Streams>, std::unique_ptr<Child>> startChild(const Program& program);
std::pair<std::unique_ptr<Streams>, std::unique_ptr<Streams>> joinedStreams();
/// What is printed to standard output afterwards goes to standard error.
std::unique_ptr<Streams> takeStandardStreams();

/// Limits for a QProcess. It then ends with this process, and does not get its Ctrl+C.
class Confinement {
 public:
  Confinement(std::int64_t bytes, std::chrono::seconds processorTime) : bytes_(bytes), time_(processorTime) {}

  /// Call this before the start, and `afterStart` after it. Each system has its hook in one of them.
  template <class Process>
  void beforeStart(Process& process) const {
    if constexpr (requires { typename Process::CreateProcessArguments; }) {
      process.setCreateProcessArgumentsModifier([](auto* call) { call->flags |= creationFlags(); });
    } else {
      process.setChildProcessModifier([limits = *this] { limits.enter(); });
    }
  }

  /// The limits hold while the result lives.
  std::shared_ptr<void> afterStart(std::int64_t process) const;

 private:
  static unsigned creationFlags();  ///< only on Windows
  void enter() const;               ///< only on Linux

  std::int64_t bytes_;
  std::chrono::seconds time_;
};

}  // namespace ks::platform
