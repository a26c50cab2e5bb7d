// Under Wine, this runs the Linux program of its own name, so that a copy named clang++.exe stands in for
// clang. Wine can start such a program, but can neither hand it a pipe nor wait for it. So its three streams
// and its status come through sockets on loopback. The program is in STAND_IN_FOLDER or /usr/bin.

#include <winsock2.h>
// These must follow the header above.
#include <fcntl.h>
#include <io.h>
#include <process.h>

#include <array>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

namespace {

// The program is ended if this one goes first.
constexpr const char* kScript = R"(
  PATH=${STAND_IN_FOLDER:+$STAND_IN_FOLDER:}/usr/bin; at=/dev/tcp/127.0.0.1/$STAND_IN_PORT
  for word; do shift; [[ $word == C:/* ]] && word=$WINEPREFIX/drive_c/${word:3}; set -- "$@" "$word"; done
  exec 3<>$at 4<>$at 5<>$at 6<>$at
  "$0" "$@" <&3 >&4 2>&5 6>&- & exec 3>&- 4>&- 5>&-
  program=$!; { read -u 6; kill $program; } 2>/dev/null &
  wait $program; echo $? >&6; kill $! 2>/dev/null)";

std::string inQuotes(const std::string& argument) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

void passOut(SOCKET from, int to) {
  std::vector<char> block(1 << 16);
  _setmode(to, _O_BINARY);
  for (int count = 0; (count = recv(from, block.data(), static_cast<int>(block.size()), 0)) > 0;)
    _write(to, block.data(), count);
}

void passIn(SOCKET to) {
  std::vector<char> block(1 << 16);
  _setmode(0, _O_BINARY);
  for (int count = 0; (count = _read(0, block.data(), block.size())) > 0;) send(to, block.data(), count, 0);
  shutdown(to, SD_SEND);
}

}  // namespace

int main(int argc, char** argv) {
  WSADATA version;
  WSAStartup(MAKEWORD(2, 2), &version);
  const SOCKET door = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  int size = sizeof address;
  auto* named = reinterpret_cast<sockaddr*>(&address);
  if (bind(door, named, size) != 0 || listen(door, 4) != 0 || getsockname(door, named, &size) != 0)
    return 126;
  _putenv_s("STAND_IN_PORT", std::to_string(ntohs(address.sin_port)).c_str());

  std::string line = "bash -c " + inQuotes(kScript) + ' ' + std::filesystem::path(argv[0]).stem().string();
  for (int index = 1; index < argc; ++index) line += ' ' + inQuotes(argv[index]);
  STARTUPINFOA startup{.cb = sizeof startup};
  PROCESS_INFORMATION made{};
  if (!CreateProcessA(R"(Z:\usr\bin\bash)", line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr,
                      nullptr, &startup, &made))
    return 127;

  std::array<SOCKET, 4> streams{};
  for (SOCKET& stream : streams) stream = accept(door, nullptr, nullptr);
  std::thread(passIn, streams[0]).detach();
  std::thread errors(passOut, streams[2], 2);
  passOut(streams[1], 1);
  errors.join();
  std::array<char, 8> status{};
  recv(streams[3], status.data(), status.size() - 1, 0);
  TerminateProcess(GetCurrentProcess(), std::stoi(status.data()));  // a thread may still wait for input
}
