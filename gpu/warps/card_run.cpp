#include "gpu/warps/card_run.h"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

#include "gpu/warps/card/files.h"
#include "gpu/warps/exercise.h"

namespace ks::warps {

std::optional<RecordedTime> recordedTimeOf(const Kernel& kernel) {
  const std::span<const Starter> all = builtInKernels();
  const auto starter = std::ranges::find(all, kernel.source, &Starter::source);
  if (starter == all.end() || kernel.exercise) return std::nullopt;
  std::istringstream rows{std::string(kStarterTimes)};
  for (std::string row; std::getline(rows, row);) {
    std::istringstream cells(row);
    std::array<std::string, 4> head;
    for (std::string& cell : head) std::getline(cells, cell, '\t');
    const auto& [name, digest, card, ms] = head;
    // A starter's PTX ends with its source's digest, so a time is dropped when the starter changes.
    if (name != starter->name || starter->ptx.find(digest) == std::string_view::npos) continue;
    RecordedTime time{card};
    std::from_chars(ms.data(), ms.data() + ms.size(), time.ms);
    if (time.ms == 0) std::getline(cells, time.failure);
    for (Size size; cells >> size.name >> size.value;) time.sizes.push_back(size);
    return time;
  }
  return std::nullopt;
}

Name timingNameOf(const Kernel& kernel) {
  const std::string_view name = kernel.name;
  std::size_t kept = Name::of(name).view().size();
  while (kept > 0 && kept < name.size() && (name[kept] & 0xC0) == 0x80) --kept;  // within a character
  return Name::of(kept > 0 ? name.substr(0, kept) : "kernel");
}

std::string sizesText(const std::vector<Size>& sizes) {
  std::string text;
  for (const Size& size : sizes)
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", size.name, size.value);
  return text;
}

}  // namespace ks::warps
