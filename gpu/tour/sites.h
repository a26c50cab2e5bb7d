#pragma once

#include <span>
#include <vector>

#include "gpu/runtime/context.h"
#include "gpu/tour/problem.h"

namespace ks::tour {

/// Restates any problem as a closed, symmetric tour of *sites*, some of them tied together.
///
/// - Cities at one position are one site. Left apart, they would fill each other's neighbour lists.
/// - An open path gets a last site, the *gap*, at no distance from any other. Named ends are tied to it.
/// - In an asymmetric problem a city is two tied sites, one for arriving and one for leaving.
/// - A fixed edge is a tie.
///
/// Sites are numbered along a Hilbert curve: near sites are then near in memory, and the file's order gives
/// no hint.
class Sites {
 public:
  static constexpr int kGap = -1;

  /// Throws Error if there are no cities, or no route has all the fixed edges and ends.
  Sites(const Context& context, const Problem& problem);

  int size() const { return static_cast<int>(map_.size()); }
  std::span<const MapPoint> map() const { return map_; }
  bool directed() const { return sitesPerPlace_ == 2; }
  int gapSites() const { return route_.open ? sitesPerPlace_ : 0; }

  int city(int site) const { return cities_[firstCity_[site / sitesPerPlace_]]; }  ///< or kGap
  bool leaves(int site) const { return site % sitesPerPlace_ == 1; }

  /// Two sites are tied if their numbers here differ by 1.
  int link(int site) const { return link_.empty() ? 0 : link_[site]; }
  std::span<const Edge> ties() const { return ties_; }

  /// Rearranges an order of the sites so that it keeps every tie.
  void keepTies(std::span<int> order) const;

  /// The route that a tour of the sites stands for. A closed one begins at its start, or at the first city.
  std::vector<int> cityOrder(std::span<const int> siteOrder) const;

  /// The tour of the sites nearest to a route. Throws Error unless it has every city once.
  std::vector<int> siteOrder(std::span<const int> cityOrder) const;

 private:
  int places() const { return static_cast<int>(firstCity_.size()) - 1; }
  std::vector<int> placeOfEachCity() const;
  void groupCities(const Context& context, const Problem& problem);
  void tiePlaces(std::span<const Edge> legs);
  void addString(std::span<const int> places);

  Route route_;
  int sitesPerPlace_;
  std::vector<int> cities_;     ///< grouped by place
  std::vector<int> firstCity_;  ///< where each place's group starts in `cities_`, and then the end
  std::vector<MapPoint> map_;
  std::vector<int> link_;
  std::vector<int> linked_;  ///< the site with each link number; -1 between two strings of tied sites
  std::vector<Edge> ties_;
};

}  // namespace ks::tour
