#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/runtime/device.h"
#include "gpu/runtime/parameter.h"

namespace ks {

/// What sets a method apart from the others. Code asks for a trait, and never for a method's name.
struct Traits {
  bool reference = false;       ///< the definition, which the others are measured against
  std::size_t sharedBytes = 0;  ///< that a card must allow each block, or `auto` passes the method over

  // Tours
  bool symmetricOnly = false;       ///< it only reverses stretches of a tour
  bool tourInSharedMemory = false;  ///< laid out as WarpLayout says, which limits the cities
  bool inParts = false;             ///< it shares one tour among its workers
  bool recombines = false;          ///< it breeds tours, so its moves are only a part of its work

  // Filters
  bool transforms = false;  ///< it multiplies spectra, where the others sum over the taps
  bool libraryFft = false;  ///< it transforms whole filters with one FFT of Sizing::fftSize

  // Classifiers
  std::optional<int> mostPairs;  ///< for a method too slow for whole epochs, the distances that one may take
  std::string_view oneCoreSummary;  ///< if a race is to run it on one core as well
};

/// What the window and the command line know of one rung of a ladder. A name may have a row for each backend;
/// a backend's first row is its default.
struct MethodInfo {
  std::string_view name;
  Backend backend = Backend::Cpu;
  std::string_view summary;
  std::span<const Parameter* const> parameters;
  Traits traits;
};

/// The user's wishes for a run, in any workbench.
struct Settings {
  DeviceChoice device;
  std::string method = "auto";
  Values values;
};

/// Where and how a run will really happen.
struct Placement {
  Device device;
  std::size_t row = 0;  ///< in the workbench's Registry
  std::vector<std::string> notes;
};

/// Matches `settings` to a row of `methods`. With the device on auto, a method goes to the device that has
/// it, and a CUDA method without a card gives way to the CPU's default. Throws Error or UsageError.
Placement place(std::span<const MethodInfo> methods, const Settings& settings, const DeviceList& devices);

/// Moves a run to the CPU's default method, and notes why.
void fallBackToCpu(Placement& placement, std::span<const MethodInfo> methods, const DeviceList& devices,
                   std::string_view reason);

/// Throws UsageError for an unknown method, a value out of range, or a value that is neither in `common` nor
/// a parameter of the chosen method. Needs no device.
void validate(std::span<const MethodInfo> methods, std::span<const Parameter* const> common,
              const Settings& settings);

/// The distinct names in `methods`, joined by commas.
std::string methodNames(std::span<const MethodInfo> methods);

/// A row of a Registry: a method's description and the function that builds its engine.
template <class Factory>
struct Method {
  MethodInfo info;
  Factory* make = nullptr;  ///< null for a CUDA method in a build without CUDA
};

/// A workbench's methods: the card's before the CPU's, and each device's best first.
template <class Factory>
class Registry {
 public:
  using Row = Method<Factory>;

  Registry(std::initializer_list<Row> rows) : rows_(rows) {}

  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }
  std::size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  const Row& operator[](std::size_t row) const { return rows_[row]; }
  const Row& front() const { return rows_.front(); }
  const Row& back() const { return rows_.back(); }

  /// For a name that a user gave or a file stored. Null if that backend has no such method.
  const Row* find(std::string_view name, Backend backend) const {
    const auto found = std::ranges::find_if(
        rows_, [&](const Row& row) { return row.info.name == name && row.info.backend == backend; });
    return found == end() ? nullptr : &*found;
  }

  /// The backend's first row of whose traits `wanted` is true; it may be a pointer to one of them.
  template <class Wanted>
  std::optional<std::size_t> firstWith(Backend backend, const Wanted& wanted) const {
    for (std::size_t row = 0; row < size(); ++row) {
      if (rows_[row].info.backend == backend && std::invoke(wanted, rows_[row].info.traits)) return row;
    }
    return std::nullopt;
  }

 private:
  std::vector<Row> rows_;
};

template <class Factory>
std::vector<MethodInfo> infosOf(const Registry<Factory>& methods) {
  std::vector<MethodInfo> infos;
  infos.reserve(methods.size());
  for (const auto& method : methods) infos.push_back(method.info);
  return infos;
}

}  // namespace ks

// A row's factory, which it declares as an `EngineFactory` of the row's namespace. A registry lists the same
// methods in every build, so without CUDA those of the card have none.
#define KS_CPU_FACTORY(function) \
  [] {                           \
    EngineFactory function;      \
    return &(function);          \
  }()
#ifdef KS_WITH_CUDA
#define KS_CUDA_FACTORY(function) KS_CPU_FACTORY(function)
#else
#define KS_CUDA_FACTORY(function) nullptr
#endif
