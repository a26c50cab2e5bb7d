#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ks {

enum class Backend { Cpu, Cuda };

/// What one multiprocessor can hold at once.
struct ProcessorLimits {
  int threads = 0;
  int blocks = 0;
  int registers = 0;
  int sharedBytes = 0;
  int reservedSharedBytes = 0;  ///< that CUDA takes from those for each block
};

struct Device {
  Backend backend = Backend::Cpu;
  int index = 0;  ///< CUDA's number for the card
  std::string name;
  int processors = 1;           ///< CPU threads, or a card's multiprocessors
  std::size_t memoryBytes = 0;  ///< cards only
  std::size_t sharedBytes = 0;  ///< cards only: the most shared memory that one block can have
  ProcessorLimits limits;       ///< cards only
  bool remote =
      false;  ///< it is a server's. The server's name is kept out of results, which are passed round.

  /// The model of a card, on which users' kernels run. It works on the CPU, and gives counts but no times.
  static Device model();
  bool isModel() const;

  std::string id() const;     ///< "cpu", "cuda:0" or "model", as `--device` takes it
  std::string label() const;  ///< "CPU (name, 8 threads)", "CUDA 0 (name, remote)" or "the model of a card"
};

/// What the probe found.
struct DeviceList {
  Device cpu;
  std::vector<Device> cards;  ///< those that ran a kernel
  std::string whyNoCard;      ///< a clause such as "no NVIDIA driver is installed"; empty if there is a card

  std::string fallbackLine() const { return "Using the CPU: " + whyNoCard + "."; }
};

/// What the user asked for.
struct DeviceChoice {
  enum class Kind { Auto, Cpu, Cuda };

  Kind kind = Kind::Auto;
  int index = -1;  ///< for Cuda; -1 is the first usable card

  /// Reads "auto", "cpu", "cuda" or "cuda:N". Throws UsageError.
  static DeviceChoice parse(std::string_view text);

  /// Only Auto falls back to the CPU; a card that is asked for and missing throws Error.
  const Device& resolve(const DeviceList& devices) const;

  bool operator==(const DeviceChoice&) const = default;
};

}  // namespace ks
