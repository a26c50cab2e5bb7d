#include "gpu/runtime/method.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gpu/runtime/error.h"

namespace ks {
namespace {

std::optional<std::size_t> findRow(std::span<const MethodInfo> methods, std::string_view name,
                                   Backend backend) {
  for (std::size_t row = 0; row < methods.size(); ++row) {
    if (methods[row].backend == backend && (name == "auto" || methods[row].name == name)) return row;
  }
  return std::nullopt;
}

const Parameter* findParameter(std::span<const Parameter* const> parameters, std::string_view name) {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [name](const Parameter* parameter) { return parameter->name == name; });
  return found == parameters.end() ? nullptr : *found;
}

/// The rows that `settings` may end up on, depending on the machine.
std::vector<MethodInfo> candidateRows(std::span<const MethodInfo> methods, const Settings& settings) {
  std::vector<MethodInfo> rows;
  for (const Backend backend : {Backend::Cuda, Backend::Cpu}) {
    if (const auto row = findRow(methods, settings.method, backend)) rows.push_back(methods[*row]);
  }
  if (rows.empty()) {
    throw UsageError(fmt::format("unknown method '{}': use auto, {}", settings.method, methodNames(methods)));
  }
  return rows;
}

}  // namespace

Placement place(std::span<const MethodInfo> methods, const Settings& settings, const DeviceList& devices) {
  const Backend home = candidateRows(methods, settings).front().backend;
  Placement placement{.device = settings.device.resolve(devices)};
  if (const auto row = findRow(methods, settings.method, placement.device.backend)) {
    placement.row = *row;
  } else if (settings.device.kind != DeviceChoice::Kind::Auto) {
    throw UsageError(fmt::format("method '{}' runs on {} only", settings.method,
                                 home == Backend::Cuda ? "a CUDA device" : "the CPU"));
  } else if (home == Backend::Cpu) {
    placement.device = devices.cpu;
    placement.row = findRow(methods, settings.method, Backend::Cpu).value();
  } else {
    fallBackToCpu(placement, methods, devices,
                  fmt::format("Method '{}' needs a CUDA device", settings.method));
  }
  return placement;
}

void fallBackToCpu(Placement& placement, std::span<const MethodInfo> methods, const DeviceList& devices,
                   std::string_view reason) {
  placement.device = devices.cpu;
  placement.row = findRow(methods, "auto", Backend::Cpu).value();
  placement.notes.push_back(
      fmt::format("{}; using '{}' on the CPU instead.", reason, methods[placement.row].name));
}

void validate(std::span<const MethodInfo> methods, std::span<const Parameter* const> common,
              const Settings& settings) {
  const std::vector<MethodInfo> rows = candidateRows(methods, settings);
  for (const auto& [name, value] : settings.values) {
    const Parameter* parameter = findParameter(common, name);
    for (const MethodInfo& row : rows) {
      if (parameter == nullptr) parameter = findParameter(row.parameters, name);
    }
    if (parameter == nullptr) {
      std::vector<MethodInfo> owners;
      for (const MethodInfo& row : methods) {
        if (findParameter(row.parameters, name) != nullptr) owners.push_back(row);
      }
      if (owners.empty()) throw UsageError(fmt::format("unknown parameter '{}'", name));
      throw UsageError(fmt::format("{} applies only with method {}", name, methodNames(owners)));
    }
    parameter->validate(value);
  }
}

std::string methodNames(std::span<const MethodInfo> methods) {
  std::vector<std::string_view> names;
  for (const MethodInfo& method : methods) {
    if (std::find(names.begin(), names.end(), method.name) == names.end()) names.push_back(method.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace ks
