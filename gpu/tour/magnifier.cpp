#include "gpu/tour/magnifier.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ks::tour {
namespace {

constexpr double kCrowdedHop = 128;  ///< in units; rounding then changes an edge by 0.4% at most
constexpr double kWantedHop = 1024;
constexpr double kLeastFactor = 2;
constexpr int kFewestSites = 4;  ///< fewer have only one tour
constexpr std::array kAxes{&City::x, &City::y, &City::z};

struct Box {
  City low;
  City high;
};

double distance(const City& a, const City& b) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

/// Splits the sites at their widest gaps, as a k-d tree does, until a part is a cluster or has no crowd in
/// it.
class Magnifier {
 public:
  Magnifier(const Context& context, std::span<City> sites, double mostFactor)
      : context_(context), sites_(sites), mostFactor_(mostFactor), crowded_(sites.size()) {
    for (int site = 1, run = 1; site < std::ssize(sites); ++site) {
      run = distance(sites[site], sites[site - 1]) < kCrowdedHop ? run + 1 : 1;
      crowded_[site] = run >= kFewestSites;
    }
  }

  std::optional<double> run() {
    if (std::ranges::count(crowded_, true) == 0) return std::nullopt;
    std::vector<int> all(sites_.size());
    std::iota(all.begin(), all.end(), 0);
    visit(all, {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}}, 1);
    return mainFactor_;
  }

 private:
  Box boxOf(std::span<const int> part) const {
    Box box{sites_[part.front()], sites_[part.front()]};
    for (const int site : part) {
      for (const auto axis : kAxes) {
        box.low.*axis = std::min(box.low.*axis, sites_[site].*axis);
        box.high.*axis = std::max(box.high.*axis, sites_[site].*axis);
      }
    }
    return box;
  }

  double medianHop(std::span<const int> part) const {
    std::vector<double> hops(part.size() - 1);
    for (std::size_t at = 0; at < hops.size(); ++at)
      hops[at] = distance(sites_[part[at]], sites_[part[at + 1]]);
    const auto middle = hops.begin() + std::ssize(hops) / 2;
    std::ranges::nth_element(hops, middle);
    return *middle;
  }

  /// In the middle of the longest run of empty slices, or else of the box.
  double cutOf(std::span<const int> part, double City::*axis, double low, double width) const {
    constexpr int kSlices = 32;
    std::array<bool, kSlices + 1> occupied{};
    for (const int site : part)
      occupied[static_cast<int>((sites_[site].*axis - low) / width * kSlices)] = true;
    double middle = kSlices / 2.0;
    for (int slice = 0, run = 0, longest = 0; slice < kSlices; ++slice) {
      run = occupied[slice] ? 0 : run + 1;
      if (run > longest) middle = slice + 1 - (longest = run) / 2.0;
    }
    return low + width * middle / kSlices;
  }

  /// No other site lies in `room`. `factor` is by how much the part has been magnified already.
  void visit(std::span<int> part, const Box& room, double factor) {
    if (part.size() < kFewestSites || std::ranges::none_of(part, [this](int site) { return crowded_[site]; }))
      return;
    context_.checkStop();
    const Box box = boxOf(part);
    const auto widthAlong = [&box](double City::*axis) { return box.high.*axis - box.low.*axis; };
    const auto widest = std::ranges::max(kAxes, {}, widthAlong);
    const double width = widthAlong(widest);
    if (width == 0) return;

    double clearance = INFINITY;
    for (const auto axis : kAxes)
      clearance = std::min({clearance, box.low.*axis - room.low.*axis, room.high.*axis - box.high.*axis});
    const double most = std::min(clearance / 8 / width, mostFactor_ / factor);
    if (std::isfinite(clearance) && most > kLeastFactor) {
      if (const double hop = medianHop(part); hop < kCrowdedHop)
        return magnify(part, box, room, factor, std::min(most, kWantedHop / hop));
    }

    const double cut = cutOf(part, widest, box.low.*widest, width);
    const auto upper =
        std::ranges::stable_partition(part, [&](int site) { return sites_[site].*widest <= cut; });
    if (upper.empty()) return;  // its ends are neighbouring numbers
    const std::span<int> lower = part.first(part.size() - upper.size());
    Box lowerRoom = room;
    Box upperRoom = room;
    lowerRoom.high.*widest = boxOf(upper).low.*widest;
    upperRoom.low.*widest = boxOf(lower).high.*widest;
    visit(lower, lowerRoom, factor);
    visit(upper, upperRoom, factor);
  }

  void magnify(std::span<int> part, const Box& box, const Box& room, double factor, double by) {
    for (const auto axis : kAxes) {
      const double centre = std::midpoint(box.low.*axis, box.high.*axis);
      for (const int site : part) sites_[site].*axis = centre + by * (sites_[site].*axis - centre);
    }
    mainFactor_ = 2 * part.size() > sites_.size() ? factor * by : mainFactor_.value_or(1);
    visit(part, room, factor * by);  // it may hold a smaller one
  }

  const Context& context_;
  std::span<City> sites_;
  double mostFactor_;
  std::vector<bool> crowded_;
  std::optional<double> mainFactor_;
};

}  // namespace

std::optional<double> magnifyClusters(const Context& context, std::span<City> sites, double mostFactor) {
  return mostFactor > kLeastFactor ? Magnifier(context, sites, mostFactor).run() : std::nullopt;
}

}  // namespace ks::tour
