#include "gpu/runtime/device.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "gpu/runtime/error.h"
#include "gpu/runtime/plural.h"

namespace ks {

Device Device::model() {
  return {.name = "model"};
}

bool Device::isModel() const {
  return backend == Backend::Cpu && name == model().name;
}

std::string Device::id() const {
  if (isModel()) return name;
  return backend == Backend::Cpu ? "cpu" : fmt::format("cuda:{}", index);
}

std::string Device::label() const {
  if (isModel()) return "the model of a card";
  const char* where = remote ? ", remote" : "";
  if (backend == Backend::Cuda) return fmt::format("CUDA {} ({}{})", index, name, where);
  return fmt::format("CPU ({}, {} {}{})", name, processors, nounFor(processors, "thread"), where);
}

DeviceChoice DeviceChoice::parse(std::string_view text) {
  if (text == "auto") return {Kind::Auto};
  if (text == "cpu") return {Kind::Cpu};
  if (text == "cuda") return {Kind::Cuda};
  constexpr std::string_view kPrefix = "cuda:";
  if (text.starts_with(kPrefix)) {
    int index = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + kPrefix.size(), end, index).ptr == end && index >= 0) {
      return {Kind::Cuda, index};
    }
  }
  throw UsageError(fmt::format("unknown device '{}': use auto, cpu, cuda or cuda:N", text));
}

const Device& DeviceChoice::resolve(const DeviceList& devices) const {
  if (kind == Kind::Cpu) return devices.cpu;
  if (devices.cards.empty()) {
    if (kind == Kind::Auto) return devices.cpu;
    throw Error("cannot use CUDA: " + devices.whyNoCard);
  }
  if (index < 0) return devices.cards.front();
  const auto card = std::find_if(devices.cards.begin(), devices.cards.end(),
                                 [this](const Device& device) { return device.index == index; });
  if (card == devices.cards.end()) {
    throw Error(fmt::format("there is no usable device cuda:{}; `kernelscope devices` lists them", index));
  }
  return *card;
}

}  // namespace ks
