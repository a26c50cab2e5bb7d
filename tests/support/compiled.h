#pragma once

// Kernels that a test writes, compiles and runs on the model.

#include <cstring>

#include "app/warps/formats/compiler.h"
#include "gpu/warps/model.h"
#include "tests/support/fixtures.h"

namespace ks::test {

/// One line for each, such as "3:7 error: expected ';'".
inline QString listed(const std::vector<warps::Diagnostic>& diagnostics) {
  QString text;
  for (const auto& [line, column, error, message] : diagnostics)
    text += QString("%1:%2 %3: %4\n").arg(line).arg(column).arg(error ? "error" : "warning", message.c_str());
  return text;
}

/// One line for each, such as "3 race: ...".
inline QString listed(const std::vector<warps::Fault>& faults) {
  QString text;
  for (const warps::Fault& fault : faults)
    text += QString("%1 %2: %3\n").arg(fault.line).arg(nameOf(fault.kind), fault.message.c_str());
  return text;
}

template <class Value>
warps::Buffer bufferOf(const char* name, const std::vector<Value>& values) {
  warps::Buffer buffer{.name = name, .words = std::vector<std::uint32_t>(values.size() * sizeof(Value) / 4)};
  std::memcpy(buffer.words.data(), values.data(), values.size() * sizeof(Value));
  return buffer;
}

template <class Value>
std::vector<Value> valuesOf(const warps::Buffer& buffer) {
  std::vector<Value> values(buffer.words.size() * 4 / sizeof(Value));
  std::memcpy(values.data(), buffer.words.data(), values.size() * sizeof(Value));
  return values;
}

struct Ran {
  warps::Report report;
  QString trouble;  ///< the errors, the refusal or the faults
};

inline Ran compileAndRun(const std::string& source, const warps::Launch& launch,
                         const warps::Budget& budget = {}) {
  const warps::Kernel kernel = app::compileKernel("test.cu", source);
  if (hasError(kernel.diagnostics)) return {.trouble = listed(kernel.diagnostics)};
  try {
    const warps::Report report = warps::simulate(kernel.ptx, launch, {}, budget);
    return {report, listed(report.faults)};
  } catch (const warps::Refusal& refusal) {
    return {.trouble = listed(std::vector{refusal.diagnostic()})};
  }
}

}  // namespace ks::test
