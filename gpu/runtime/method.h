#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/runtime/device.h"
#include "gpu/runtime/parameter.h"

namespace ks {

/// What the window and the command line know of one rung of a ladder. A name may have a row for each backend;
/// a backend's first row is its default.
struct MethodInfo {
  std::string_view name;
  Backend backend = Backend::Cpu;
  std::string_view summary;
  std::span<const Parameter* const> parameters;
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
  std::size_t row = 0;  ///< in the workbench's table of methods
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

/// A row of a workbench's table: a method's description and the function that builds its engine.
template <class Factory>
struct Method {
  MethodInfo info;
  Factory* make = nullptr;  ///< null for a CUDA method in a build without CUDA
};

template <class Table>
std::vector<MethodInfo> infosOf(const Table& table) {
  std::vector<MethodInfo> infos;
  infos.reserve(table.size());
  for (const auto& method : table) infos.push_back(method.info);
  return infos;
}

}  // namespace ks

/// Wraps a CUDA method's functions in a table, which lists the same methods in every build.
#ifdef KS_WITH_CUDA
#define KS_IF_CUDA(function) function
#else
#define KS_IF_CUDA(function) nullptr
#endif
