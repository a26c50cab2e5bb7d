// Finds a tour of cities that lie on a circle in shuffled order. The shortest one is known: it is the regular
// polygon. The exit status is 0 only if that is what the engine found.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numbers>
#include <ranges>

#include "gpu/runtime/probe.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/solver.h"

namespace {

constexpr int kCities = 200;
constexpr int kStride = 73;  // shares no factor with kCities, so each corner gets one city
constexpr double kRadius = 1000;

ks::tour::Problem shuffledCircle() {
  ks::tour::Problem problem;
  for (int city = 0; city < kCities; ++city) {
    const double angle = 2 * std::numbers::pi * (city * kStride % kCities) / kCities;
    problem.cities.push_back({kRadius * std::cos(angle), kRadius * std::sin(angle)});
  }
  return problem;
}

/// Runs on a card if there is one, and otherwise on the CPU.
std::vector<int> findTour(const ks::tour::Problem& problem) {
  ks::Settings settings;
  settings.values["steps"] = 20;
  const ks::Placement placement = ks::tour::placeRun(problem, settings, ks::probeDevices());
  const auto& method = ks::tour::methods()[placement.row];
  std::cout << "Running " << method.info.name << " on " << placement.device.label() << '\n';

  ks::Ledger ledger;
  ks::Context context(placement.device, ledger);
  ks::tour::Solver solver(context, problem, *method.make, settings.values);
  while (!solver.finished()) {
    solver.step();
    context.clearTimings();  // until here, context.timings() has each kernel of this step
  }
  return solver.snapshot().order;
}

bool visitsEachOnce(std::vector<int> order) {
  std::ranges::sort(order);
  return std::ranges::equal(order, std::views::iota(0, kCities));
}

}  // namespace

int main() {
  try {
    const ks::tour::Problem problem = shuffledCircle();
    const std::vector<int> order = findTour(problem);
    if (!visitsEachOnce(order)) throw ks::Error("the tour does not visit each city once");

    const double length = problem.length(order);
    const double polygon = 2 * kCities * kRadius * std::sin(std::numbers::pi / kCities);
    std::cout << "The tour is " << length << " long, and the polygon " << polygon << '\n';
    return std::abs(length - polygon) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
