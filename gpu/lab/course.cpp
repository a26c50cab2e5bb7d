#include "gpu/lab/course.h"

#include <fmt/format.h>

#include "gpu/runtime/plural.h"

namespace ks::lab {

std::vector<Entrant> fromTheFoot(std::span<const MethodInfo> methods) {
  std::vector<Entrant> entrants;
  entrants.reserve(methods.size());
  for (std::size_t row = methods.size(); row-- > 0;) entrants.push_back({methods[row], row});
  return entrants;
}

std::string counted(double count, std::string_view noun, std::string_view plural) {
  std::string digits = fmt::format("{:.0f}", count);
  for (auto comma = std::ssize(digits) - 3; comma > 0; comma -= 3) digits.insert(digits.begin() + comma, ',');
  return fmt::format("{} {}", digits, nounFor(count, noun, plural));
}

std::unique_ptr<Course> makeCourse(Context& context, Contest contest, const Subject& subject) {
  if (contest == Contest::Tours) return makeTourCourse(subject);
  if (contest == Contest::Filtering) return makeFilterCourse(context, subject);
  return contest == Contest::Search ? makeSearchCourse(context, subject) : makeTrainingCourse(subject);
}

}  // namespace ks::lab
