#include "gpu/lab/workload.h"

#include <fmt/format.h>

#include "gpu/runtime/plural.h"

namespace ks::lab {

std::vector<MethodVariant> simplestFirst(std::span<const MethodInfo> methods) {
  std::vector<MethodVariant> variants;
  variants.reserve(methods.size());
  for (std::size_t row = methods.size(); row-- > 0;) variants.push_back({methods[row], row});
  return variants;
}

std::string counted(double count, std::string_view noun, std::string_view plural) {
  std::string digits = fmt::format("{:.0f}", count);
  for (auto comma = std::ssize(digits) - 3; comma > 0; comma -= 3) digits.insert(digits.begin() + comma, ',');
  return fmt::format("{} {}", digits, nounFor(count, noun, plural));
}

std::unique_ptr<Workload> makeWorkload(Context& context, Contest contest, const Subject& subject) {
  if (contest == Contest::Tours) return makeTourWorkload(subject);
  if (contest == Contest::Filtering) return makeFilterWorkload(context, subject);
  return contest == Contest::Search ? makeSearchWorkload(context, subject) : makeTrainingWorkload(subject);
}

}  // namespace ks::lab
