// Narrow strings are UTF-8 here too, since the manifest in resources/windows makes that the code page.

#include <windows.h>
// These must follow the header above.
#include <conio.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <mmsystem.h>
#include <psapi.h>
#include <sys/stat.h>
#include <tlhelp32.h>
#include <winternl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <condition_variable>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>
#include <utility>

#include "gpu/platform/platform.h"
#include "gpu/runtime/error.h"

/// Windows's shells leave wildcards to the program, and this has MinGW's start-up code expand them.
extern "C" {
int _dowildcard = -1;
}

namespace ks::platform {
namespace {

namespace fs = std::filesystem;

constexpr const wchar_t* kChecksumStream = L":kernelscope.sha256";
constexpr DWORD kLongestPath = 32'768;

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

Handle owned(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::string lastError() {
  return std::system_category().message(static_cast<int>(GetLastError()));
}

std::wstring decoded(const std::string& text, UINT codePage) {
  const auto size = static_cast<int>(text.size());
  std::wstring result(size, L'\0');
  result.resize(MultiByteToWideChar(codePage, 0, text.data(), size, result.data(), size));
  return result;
}

std::wstring wide(const std::string& text) {
  return decoded(text, CP_UTF8);
}

/// What `call(buffer, size)` writes, if it returns the length as most of Windows's calls do. Empty if it
/// fails.
template <class Call>
std::wstring textFrom(const Call& call) {
  std::wstring text(kLongestPath, L'\0');
  const DWORD length = call(text.data(), kLongestPath);
  return text.substr(0, length < kLongestPath ? length : 0);
}

std::wstring variable(const wchar_t* name) {
  return textFrom([name](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(name, text, size); });
}

fs::path systemFolder() {
  return textFrom(GetSystemDirectoryW);
}

/// A program for the window has no console, but may have been started from one.
void joinParentsConsole() {
  if (GetStdHandle(STD_ERROR_HANDLE) != nullptr || !AttachConsole(ATTACH_PARENT_PROCESS)) return;
  if (_fileno(stdout) < 0) std::freopen("CONOUT$", "w", stdout);
  std::freopen("CONOUT$", "w", stderr);
}

/// The name of a file that exists, with its true capitals and without links or short forms. Otherwise empty.
fs::path finalName(const fs::path& spelt) {
  fs::path path =
      textFrom([&](wchar_t* text, DWORD size) { return GetLongPathNameW(spelt.c_str(), text, size); });
  const Handle file =
      owned(CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                        OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (!file) return {};
  const std::wstring name = textFrom(
      [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.get(), text, size, 0); });
  if (name.empty()) return path;  // some drives cannot tell
  if (name.starts_with(LR"(\\?\UNC\)")) return L'\\' + name.substr(7);
  return name.starts_with(LR"(\\?\)") ? name.substr(4) : name;
}

/// Windows has threads in each process, for timers and loading, that come and go as it pleases. Ours begin in
/// the program or in the C library.
bool isOurs(const THREADENTRY32& entry) {
  if (entry.th32OwnerProcessID != GetCurrentProcessId()) return false;
  const Handle thread(OpenThread(THREAD_QUERY_INFORMATION, FALSE, entry.th32ThreadID));
  const wchar_t* start = nullptr;
  NtQueryInformationThread(thread.get(), ThreadQuerySetWin32StartAddress, static_cast<void*>(&start),
                           sizeof start, nullptr);
  HMODULE owner = nullptr;
  return start != nullptr &&
         GetModuleHandleExW(
             GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, start,
             &owner) &&
         (owner == GetModuleHandleW(nullptr) || owner == GetModuleHandleW(L"ucrtbase.dll"));
}

/// Its processes end when it is closed, and so with this process.
Handle makeJob(JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {}) {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  limits.BasicLimitInformation.LimitFlags |=
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  return job;
}

/// Windows knows encodings only by their numbers. 0 for one that it lacks.
UINT codePageOf(std::string name) {
  constexpr UINT kBeforeIso8859 = 28590;
  static const std::map<std::string_view, UINT> kNamed{
      {"ASCII", 20127},       {"BIG5", 950},        {"EUCJP", 20932},  {"EUCKR", 949},
      {"GB18030", 54936},     {"GB2312", 936},      {"GBK", 936},      {"ISO2022JP", 50220},
      {"ISO2022KR", 50225},   {"ISO885911", 874},   {"JOHAB", 1361},   {"KOI8R", 20866},
      {"KOI8U", 21866},       {"LATIN1", 28591},    {"LATIN2", 28592}, {"MACCENTRALEUROPE", 10029},
      {"MACCYRILLIC", 10007}, {"MACINTOSH", 10000}, {"SHIFTJIS", 932}, {"SJIS", 932},
      {"TIS620", 874},        {"UHC", 949},         {"USASCII", 20127}};
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  CharUpperA(name.data());
  if (const auto named = kNamed.find(name); named != kNamed.end()) return named->second;
  for (const std::string_view prefix : {"WINDOWS", "CP", "IBM", "ISO8859"}) {
    UINT number = 0;
    const char* end = name.data() + name.size();
    if (name.starts_with(prefix) && std::from_chars(name.data() + prefix.size(), end, number).ptr == end)
      return prefix == "ISO8859" ? kBeforeIso8859 + number : number;
  }
  return 0;
}

struct Ends {
  Handle reading;
  Handle writing;
};

constexpr DWORD kPipeBytes = 1 << 16;

Ends makeEnds() {
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  if (!CreatePipe(&reading, &writing, nullptr, kPipeBytes)) throw Error("cannot make a pipe: " + lastError());
  return {Handle(reading), Handle(writing)};
}

/// A pipe's end, whose waits another thread can cancel.
class PipeEnd {
 public:
  explicit PipeEnd(Handle handle) : handle_(std::move(handle)) {}

  /// Calls ReadFile or WriteFile. Nothing if the pipe has ended.
  template <class Call, class Byte>
  std::optional<DWORD> transfer(Call call, std::span<Byte> bytes) {
    DWORD count = 0;
    busy_ = true;
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), kPipeBytes));
    const bool done = !cancelled_ && call(handle_.get(), bytes.data(), size, &count, nullptr);
    busy_ = false;
    return done ? std::optional(count) : std::nullopt;
  }

  /// Only a call that has begun can be cancelled, so this may take several tries.
  void cancel() {
    for (cancelled_ = true; busy_; std::this_thread::yield()) CancelIoEx(handle_.get(), nullptr);
  }

  void close() {
    cancel();
    handle_.reset();
  }

 private:
  Handle handle_;
  std::atomic<bool> busy_ = false;
  std::atomic<bool> cancelled_ = false;
};

/// Unnamed pipes cannot be polled, so a thread waits at each that is read.
class ThreadedStreams final : public Streams {
 public:
  ThreadedStreams(Handle in, Handle out, Handle errors = {})
      : in_(std::move(in)), errors_(std::move(errors)), out_(std::move(out)) {
    for (Inlet* inlet : {&in_, &errors_})
      inlet->thread = std::jthread([this, inlet](const std::stop_token& stop) { fill(*inlet, stop); });
  }

  std::optional<std::size_t> read(std::span<std::byte> bytes, std::chrono::milliseconds patience) override {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [this] {
      return interrupted_ || in_.ended || !in_.bytes.empty() || !errors_.bytes.empty();
    });
    if (interrupted_ || (in_.ended && in_.bytes.empty())) return std::nullopt;
    const std::size_t count = in_.bytes.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
    in_.bytes.erase(0, count);
    changed_.notify_all();
    return count;
  }

  std::string readErrors() override {
    std::unique_lock lock(mutex_);
    // A child's last words may still be on their way through the thread.
    if (closed_)
      changed_.wait_for(lock, kLastWords, [this] { return errors_.ended || !errors_.bytes.empty(); });
    changed_.notify_all();
    return std::exchange(errors_.bytes, {});
  }

  bool write(std::span<const std::byte> bytes) override {
    while (!bytes.empty()) {
      const std::optional<DWORD> count = out_.transfer(WriteFile, bytes);
      if (!count) return false;
      bytes = bytes.subspan(*count);
    }
    return true;
  }

  void interrupt() override {
    const std::scoped_lock lock(mutex_);
    interrupted_ = true;
    out_.cancel();
    changed_.notify_all();
  }

  void close() override {
    interrupt();
    in_.thread = {};
    in_.end.close();
    const std::scoped_lock lock(mutex_);
    out_.close();
    closed_ = true;
  }

 private:
  static constexpr std::chrono::milliseconds kLastWords{50};

  struct Inlet {
    explicit Inlet(Handle handle) : end(std::move(handle)) {}

    PipeEnd end;
    std::string bytes;
    bool ended = false;
    std::jthread thread;
  };

  void fill(Inlet& inlet, const std::stop_token& stop) {
    const std::stop_callback cancel(stop, [&inlet] { inlet.end.cancel(); });
    std::vector<char> block(kPipeBytes);
    for (bool more = true; more;) {
      const std::optional<DWORD> count = inlet.end.transfer(ReadFile, std::span(block));
      std::unique_lock lock(mutex_);
      inlet.bytes.append(block.data(), count.value_or(0));
      inlet.ended = !count;
      changed_.notify_all();
      more = count && changed_.wait(lock, stop, [&inlet] { return inlet.bytes.size() < kPipeBytes; });
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool interrupted_ = false;
  bool closed_ = false;
  Inlet in_;
  Inlet errors_;
  PipeEnd out_;
};

class JobChild final : public Child {
 public:
  JobChild(Handle process, Handle job) : process_(std::move(process)), job_(std::move(job)) {}

  std::optional<Ending> ending() override {
    constexpr DWORD kSeverityBits = 0xF000'0000;
    constexpr DWORD kException = 0xC000'0000;
    if (WaitForSingleObject(process_.get(), 0) == WAIT_TIMEOUT) return std::nullopt;
    DWORD status = 0;
    GetExitCodeProcess(process_.get(), &status);
    if ((status & kSeverityBits) == kException)
      return Ending{.crash = fmt::format("exception {:#x}", status)};
    return Ending{static_cast<int>(status)};
  }

  /// There is no way to ask.
  void askToEnd() override { kill(); }
  void kill() override { TerminateJobObject(job_.get(), 1); }

 private:
  Handle process_;
  Handle job_;
};

/// As the C library splits a command line again. Backslashes are special only before a quotation mark.
std::string quoted(const std::string& argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\v\"") == std::string::npos) return argument;
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

/// Windows itself would look in the working folder first, which may hold anybody's files.
std::wstring findProgram(const std::string& name) {
  const std::wstring folders = variable(L"PATH");
  std::wstring found = textFrom([&](wchar_t* text, DWORD size) {
    return SearchPathW(folders.c_str(), wide(name).c_str(), L".exe", size, text, nullptr);
  });
  if (found.empty()) throw Error(fmt::format("{} is not installed, or not on the PATH", name));
  return found;
}

std::wstring environmentWith(const std::vector<std::string>& changes) {
  std::vector<std::wstring> all(changes.size());
  std::ranges::transform(changes, all.begin(), wide);
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (const wchar_t* entry = own.get(); *entry != 0; entry += std::wcslen(entry) + 1) {
    const auto replaces = [entry](const std::wstring& change) {
      return _wcsnicmp(change.c_str(), entry, change.find(L'=') + 1) == 0;
    };
    if (std::ranges::none_of(std::span(all).first(changes.size()), replaces)) all.emplace_back(entry);
  }
  std::wstring block;
  for (const std::wstring& entry : all) block += entry + L'\0';
  return block;
}

}  // namespace

// The machine

int usableCores() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own != all) return std::popcount(own);
  return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

std::string processorName() {
  std::array<char, 256> text{};
  DWORD size = text.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString",
               RRF_RT_REG_SZ, nullptr, text.data(), &size);
  const std::string name = text.data();
  return name.substr(0, name.find_last_not_of(' ') + 1);
}

std::int64_t lastCacheBytes() {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes /
                                                          sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  GetLogicalProcessorInformation(parts.data(), &bytes);
  DWORD largest = 0;
  for (const auto& part : parts) {
    if (part.Relationship == RelationCache) largest = std::max(largest, part.Cache.Size);
  }
  return largest;
}

bool hasCardDriver() {
  std::error_code ignored;
  return fs::exists(systemFolder() / "nvcuda.dll", ignored);
}

std::string whyCardIsUnused() {
  return "on Windows the card is reached through WSL: connect to the server named wsl";
}

std::string displayPlatforms() {
  return "windows;";
}

fs::path timeZoneFolder() {
  return programFolder();
}

std::string howToInstall(const std::string& program, const std::string& package) {
  const std::string suite = package == "clang" ? "LLVM" : package == "ffmpeg" ? "FFmpeg" : "GDAL";
  return fmt::format("install {}, and put its program {}.exe on the PATH", suite, program);
}

Library::Library(const std::string& name, int version, const std::string& /*folder*/)
    : file(fmt::format("{}64_{}.dll", name, version)), handle(LoadLibraryW(wide(file).c_str())) {}

void* Library::find(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), symbol));
}

// This process

void prepareProcess() {
  joinParentsConsole();
  static const UINT kCodePage = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(kCodePage); });
  // Reports and messages are then the same bytes as on Linux.
  for (std::FILE* stream : {stdout, stderr}) {
    if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
  }
  timeBeginPeriod(1);  // or each short sleep would take 16 ms, a third of the speaker's buffer

  // LLVM's installer leaves the PATH alone, unless it is asked.
  _wputenv_s(L"PATH", (variable(L"PATH") + L';' + variable(L"ProgramFiles") + LR"(\LLVM\bin)").c_str());
  // Without a window, Qt knows only the fonts in this folder.
  if (variable(L"QT_QPA_FONTDIR").empty())
    _wputenv_s(L"QT_QPA_FONTDIR", (fs::path(textFrom(GetWindowsDirectoryW)) / "Fonts").c_str());
}

fs::path runningProgram() {
  return textFrom([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
}

fs::path programFolder() {
  return runningProgram().parent_path();
}

std::string programSuffix() {
  return ".exe";
}

void endProcessIn(std::chrono::seconds delay) {
  std::thread([delay] {
    std::this_thread::sleep_for(delay);
    TerminateProcess(GetCurrentProcess(), 1);
  }).detach();
}

// The only parent that is ever to be ended is an ssh that has lost its Kernelscope, and its job sees to that.
std::int64_t parentProcess() {
  return 0;
}

void endParent(std::int64_t /*parent*/) {}

std::optional<std::size_t> residentBytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  if (!GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)) return std::nullopt;
  return counters.WorkingSetSize;
}

// The heap is left out. A walk of Wine's counts the free blocks that are kept at hand, and those keep
// growing.
Holdings holdings() {
  Holdings held{.threads = 0};
  if (DWORD handles = 0; GetProcessHandleCount(GetCurrentProcess(), &handles) && handles > 0)
    held.openFiles = handles;
  const Handle threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
  THREADENTRY32 thread{.dwSize = sizeof thread};
  for (BOOL more = Thread32First(threads.get(), &thread); more; more = Thread32Next(threads.get(), &thread))
    *held.threads += isOurs(thread) ? 1 : 0;
  return held;
}

void steadyAllocator(char** /*arguments*/) {}

// The terminal

bool isTerminal(std::FILE* stream) {
  DWORD mode = 0;  // isatty would also take NUL for one
  return _fileno(stream) >= 0 &&
         GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode);
}

bool hasTypedInput() {
  return _kbhit() != 0;
}

bool readerHasGone() {
  return errno == EPIPE || _doserrno == ERROR_NO_DATA;
}

std::shared_ptr<void> keepEcho() {
  DWORD before = 0;
  if (!GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &before)) return nullptr;
  return {nullptr, [before](void*) { SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), before); }};
}

// Files

// MinGW's std::filesystem would turn \\server\share into a folder of the current drive.
fs::path absolutePath(const fs::path& path) {
  return textFrom(
      [&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
}

fs::path resolvedPath(const fs::path& path) {
  const std::wstring whole = absolutePath(path);
  for (std::size_t end = whole.size(); end != 0 && end != std::wstring::npos;
       end = whole.rfind(L'\\', end - 1)) {
    // With its backslash, since "C:" alone is the current folder there.
    const fs::path known = finalName(whole.substr(0, end + 1));
    if (!known.empty()) return end + 1 < whole.size() ? known / whole.substr(end + 1) : known;
  }
  return whole;
}

int openFile(const fs::path& path, bool forWriting) {
  const int access = forWriting ? _O_WRONLY | _O_CREAT | _O_TRUNC : _O_RDONLY;
  return _wopen(path.c_str(), access | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}

bool mayWrite(const fs::path& path) {
  return _waccess(path.c_str(), W_OK) == 0;
}

// Qt takes any UTF-16 here.
std::shared_ptr<const fs::path> unicodeAlias(const fs::path& folder) {
  return std::make_shared<fs::path>(folder);
}

// A symbolic link needs a privilege, and a hard one cannot be removed while the file is in use.
std::error_code linkFile(const fs::path& file, const fs::path& name) {
  if (CopyFileW(file.c_str(), name.c_str(), TRUE)) return {};
  return {static_cast<int>(GetLastError()), std::system_category()};
}

void noteChecksum(const fs::path& file, const std::string& checksum) {
  std::ofstream(fs::path(file) += kChecksumStream) << checksum;
}

std::string notedChecksum(const fs::path& file) {
  std::string noted;
  std::ifstream(fs::path(file) += kChecksumStream) >> noted;
  return noted;
}

std::optional<std::string> fromCodePage(const std::string& bytes, const std::string& encoding) {
  const UINT codePage = codePageOf(encoding);
  if (!IsValidCodePage(codePage)) return std::nullopt;
  // Some code pages replace a bad byte with a letter that text may hold, such as '?'.
  std::wstring letters;
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    const bool lost = MultiByteToWideChar(codePage, MB_ERR_INVALID_CHARS, line.data(),
                                          static_cast<int>(line.size()), nullptr, 0) == 0 &&
                      GetLastError() == ERROR_NO_UNICODE_TRANSLATION;
    letters.append(lost ? L"\uFFFD" : L"").append(decoded(line, codePage)).append(lines.eof() ? L"" : L"\n");
  }
  const auto count = static_cast<int>(letters.size());
  std::string text(WideCharToMultiByte(CP_UTF8, 0, letters.data(), count, nullptr, 0, nullptr, nullptr),
                   '\0');
  WideCharToMultiByte(CP_UTF8, 0, letters.data(), count, text.data(), static_cast<int>(text.size()), nullptr,
                      nullptr);
  return text;
}

// Other processes

std::vector<std::string> subsystemShell(const std::string& host) {
  if (host != "wsl") return {};
  return {"wsl", "--exec", "/bin/sh"};
}

std::pair<std::unique_ptr<Streams>, std::unique_ptr<Child>> startChild(const Program& program) {
  const bool shell = program.arguments.empty();
  const std::wstring file =
      shell ? (systemFolder() / "cmd.exe").wstring() : findProgram(program.arguments[0]);
  std::string line = shell ? fmt::format(R"(cmd /d /s /c "{}")", program.commandLine) : "";
  for (const std::string& argument : program.arguments) line += (line.empty() ? "" : " ") + quoted(argument);

  Ends in = makeEnds();
  Ends out = makeEnds();
  Ends errors = makeEnds();
  // Only these, or a child that another thread starts meanwhile could keep them open.
  std::array inherited{in.reading.get(), out.writing.get(), errors.writing.get()};
  for (HANDLE handle : inherited) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW startup{{.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inherited[0],
                          .hStdOutput = inherited[1],
                          .hStdError = inherited[2]},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            static_cast<void*>(inherited.data()), sizeof inherited, nullptr, nullptr);

  // A new group ignores Ctrl+C, which is to stop a run and not its link.
  const DWORD flags = CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT |
                      EXTENDED_STARTUPINFO_PRESENT | (program.keepsTerminal ? 0 : CREATE_NO_WINDOW);
  PROCESS_INFORMATION made{};
  const bool started =
      CreateProcessW(file.c_str(), wide(line).data(), nullptr, nullptr, TRUE, flags,
                     environmentWith(program.environment).data(), nullptr, &startup.StartupInfo, &made);
  const std::string why = started ? "" : lastError();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!started) throw Error("cannot start a process: " + why);
  Handle job = makeJob();
  AssignProcessToJobObject(job.get(), made.hProcess);
  ResumeThread(Handle(made.hThread).get());
  return {std::make_unique<ThreadedStreams>(std::move(out.reading), std::move(in.writing),
                                            std::move(errors.reading)),
          std::make_unique<JobChild>(Handle(made.hProcess), std::move(job))};
}

std::pair<std::unique_ptr<Streams>, std::unique_ptr<Streams>> joinedStreams() {
  Ends there = makeEnds();
  Ends back = makeEnds();
  return {std::make_unique<ThreadedStreams>(std::move(back.reading), std::move(there.writing)),
          std::make_unique<ThreadedStreams>(std::move(there.reading), std::move(back.writing))};
}

std::unique_ptr<Streams> takeStandardStreams() {
  const auto copy = [](DWORD stream) {
    HANDLE made = nullptr;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(stream), GetCurrentProcess(), &made, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    return Handle(made);
  };
  auto streams = std::make_unique<ThreadedStreams>(copy(STD_INPUT_HANDLE), copy(STD_OUTPUT_HANDLE));
  _dup2(_fileno(stderr), _fileno(stdout));
  return streams;
}

unsigned Confinement::creationFlags() {
  return CREATE_NEW_PROCESS_GROUP;
}

std::shared_ptr<void> Confinement::afterStart(std::int64_t process) const {
  constexpr std::int64_t kTicksPerSecond = 10'000'000;
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{.ProcessMemoryLimit = static_cast<SIZE_T>(bytes_)};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_PROCESS_TIME;
  limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart = time_.count() * kTicksPerSecond;
  Handle job = makeJob(limits);
  const Handle child(OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, static_cast<DWORD>(process)));
  AssignProcessToJobObject(job.get(), child.get());
  return job;
}

}  // namespace ks::platform
