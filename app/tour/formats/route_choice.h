#pragma once

#include <string>
#include <vector>

#include "gpu/tour/problem.h"

namespace ks::app {

/// A route as the user words it. A city is a position in the file from 1, or a name; empty for none.
struct RouteChoice {
  bool open = false;
  std::string start;
  std::string end;  ///< makes the route open, unless it is the start again

  bool operator==(const RouteChoice&) const = default;
};

/// Throws UsageError for a city that is unknown or not unique, and for a route that `checkRoute` refuses.
tour::Route findRoute(const tour::Problem& problem, const RouteChoice& choice,
                      std::vector<std::string>& warnings);

/// Throws UsageError if the problem's fixed edges rule `route` out.
void checkRoute(const tour::Problem& problem, const tour::Route& route);

}  // namespace ks::app
