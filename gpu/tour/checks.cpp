#include "gpu/tour/checks.h"

#include <numeric>

namespace ks::tour {
namespace {

void checkMatrix(const Problem& problem) {
  checkThat((problem.rule == Rule::Explicit) == (problem.matrix != nullptr), "matrix",
            "a problem has one if, and only if, its rule is matrix");
  if (!problem.matrix) return;
  const Matrix& matrix = *problem.matrix;
  checkThat(matrix.size() == problem.size(), "matrix", "it must have a row for each city");
  for (int from = 0; from < matrix.size(); ++from) {
    for (int to = 0; to < matrix.size(); ++to) checkWithin("matrix", matrix(from, to), {0, kMaxWeight});
  }
}

/// Fixed edges make paths, or one whole tour.
void checkFixedEdges(const Problem& problem) {
  if (problem.fixedEdges.empty()) return;
  checkEach("fixed_edges.from", problem.fixedEdges, below(problem.size()), &Edge::from);
  checkEach("fixed_edges.to", problem.fixedEdges, below(problem.size()), &Edge::to);
  std::vector<int> degrees(problem.size());
  std::vector<int> otherEnd(problem.size());
  std::iota(otherEnd.begin(), otherEnd.end(), 0);
  for (int count = 0; const auto [from, to] : problem.fixedEdges) {
    const bool closes = otherEnd[from] == to;
    checkThat(
        from != to && ++degrees[from] <= 2 && ++degrees[to] <= 2 && (++count == problem.size() || !closes),
        "fixed_edges", "no tour can have them all");
    const int first = otherEnd[from];
    const int last = otherEnd[to];
    otherEnd[first] = last;
    otherEnd[last] = first;
  }
}

}  // namespace

void checkProblem(const Problem& problem) {
  checkUpTo("rule", problem.rule, Rule::Explicit);
  checkWithin("cities.rows", problem.cities.size(),
              {0, 1.0 * (problem.rule == Rule::Explicit ? kMaxMatrixCities : kMaxCities)});
  const bool onEarth = problem.rule == Rule::GreatCircle;
  checkEach("cities.x", problem.cities, onEarth ? Limits{-360, 360} : kCoordinate, &City::x);
  checkEach("cities.y", problem.cities, onEarth ? Limits{-90, 90} : kCoordinate, &City::y);
  checkEach("cities.z", problem.cities, kCoordinate, &City::z);
  if (!problem.names.empty()) checkCount("names", problem.names.size(), problem.size());
  checkMatrix(problem);
  checkFixedEdges(problem);

  const Route& route = problem.route;
  if (route.start) checkWithin("route.start", *route.start, below(problem.size()));
  if (!route.end) return;
  checkWithin("route.end", *route.end, below(problem.size()));
  checkThat(route.open && (route.end != route.start || problem.size() == 1), "route.end",
            "only an open route has an end of its own");
}

}  // namespace ks::tour
