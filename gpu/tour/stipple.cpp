// A tour's length in a patch grows with the square root of the number of cities there, so the density of
// cities is the square of the darkness. They are dealt out along a Hilbert curve through the pixels, and then
// pushed apart until each has the room that its tone allows.

#include "gpu/tour/stipple.h"

#include <fmt/format.h>
#include <nanoflann.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "gpu/runtime/error.h"
#include "gpu/runtime/parallel.h"
#include "gpu/runtime/portable.h"
#include "gpu/runtime/random.h"

namespace ks::tour {
namespace {

class Ink {
 public:
  explicit Ink(const GreyImage& image)
      : image_(image), paper_(*std::max_element(image.pixels.begin(), image.pixels.end())) {
    for (const int pixel : image.pixels) total_ += std::int64_t{paper_ - pixel} * (paper_ - pixel);
  }

  int width() const { return image_.width; }
  int height() const { return image_.height; }
  std::int64_t total() const { return total_; }

  /// None outside the picture.
  std::int64_t at(double x, double y) const {
    if (x < 0 || y < 0 || x >= width() || y >= height()) return 0;
    const std::int64_t darkness =
        paper_ - image_.pixels[static_cast<std::size_t>(y) * width() + static_cast<std::size_t>(x)];
    return darkness * darkness;
  }

 private:
  const GreyImage& image_;
  int paper_;
  std::int64_t total_ = 0;
};

struct Dot {
  double x = 0;
  double y = 0;
  double room = 0;  ///< the distance between neighbours in a honeycomb of this density
  std::int64_t ink = 0;
};

/// Error diffusion along the curve: a dot is set down whenever its share of the ink has been passed.
class ErrorDiffuser {
 public:
  ErrorDiffuser(const Ink& ink, int count, const std::stop_token& stop)
      : ink_(ink), count_(count), stop_(stop), owed_(ink.total() / 2) {}

  std::vector<Dot> initialise() {
    double side = 1;
    while (side < std::max(ink_.width(), ink_.height())) side *= 2;
    dots_.reserve(count_);
    walk({side / 2, side / 2}, {side / 2, 0}, {0, side / 2});
    return std::move(dots_);
  }

 private:
  /// The square reaches from `centre` by `u` and `v` each way.
  void walk(MapPoint centre, MapPoint u, MapPoint v) {
    const double half = std::abs(u.x + u.y);
    if (centre.x - half >= ink_.width() || centre.y - half >= ink_.height()) return;
    if (half < 1) return visit(centre);
    if (half == 32) throwIfStopped(stop_);
    u = {u.x / 2, u.y / 2};
    v = {v.x / 2, v.y / 2};
    walk({centre.x - u.x - v.x, centre.y - u.y - v.y}, v, u);
    walk({centre.x - u.x + v.x, centre.y - u.y + v.y}, u, v);
    walk({centre.x + u.x + v.x, centre.y + u.y + v.y}, u, v);
    walk({centre.x + u.x - v.x, centre.y + u.y - v.y}, {-v.x, -v.y}, {-u.x, -u.y});
  }

  void visit(MapPoint pixel) {
    const std::int64_t ink = ink_.at(pixel.x, pixel.y);
    owed_ += ink * count_;
    if (owed_ < ink_.total()) return;
    const double area = static_cast<double>(ink_.total()) / static_cast<double>(ink * count_);
    // Within the pixel, the dots follow a sequence that stays even however many there are (Roberts 2018).
    MapPoint inside{random_.uniform(), random_.uniform()};
    for (; owed_ >= ink_.total(); owed_ -= ink_.total()) {
      inside = {std::fmod(inside.x + 0.7548776662466927, 1), std::fmod(inside.y + 0.5698402909980532, 1)};
      dots_.push_back(
          {pixel.x - 0.5 + inside.x, pixel.y - 0.5 + inside.y, std::sqrt(2 * area / std::sqrt(3)), ink});
    }
  }

  const Ink& ink_;
  int count_;
  const std::stop_token& stop_;
  std::int64_t owed_;
  Random random_;
  std::vector<Dot> dots_;
};

/// The names of these members are nanoflann's.
struct Cloud {
  std::span<const Dot> dots;
  const std::stop_token& stop;

  // NOLINTBEGIN(readability-identifier-naming)
  std::size_t kdtree_get_point_count() const { return dots.size(); }
  double kdtree_get_pt(std::size_t dot, std::size_t axis) const {
    if (dot % 1024 == 0) throwIfStopped(stop);
    return axis == 0 ? dots[dot].x : dots[dot].y;
  }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
  // NOLINTEND(readability-identifier-naming)
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 2>;
using Near = std::array<std::uint32_t, 9>;

template <class Body>
void forEachDot(std::size_t count, const std::stop_token& stop, const Body& body) {
  constexpr std::size_t kDotsPerTask = 2048;
  parallelFor(static_cast<std::int64_t>(divideUp(count, kDotsPerTask)), [&](std::size_t task, int) {
    throwIfStopped(stop);
    for (std::size_t dot = task * kDotsPerTask; dot < std::min(count, (task + 1) * kDotsPerTask); ++dot)
      body(dot);
  });
}

/// A dot may not move on to a much lighter tone, which keeps outlines sharp.
Dot pushedAway(Dot dot, const Near& near, std::span<const Dot> dots, const Ink& ink) {
  MapPoint target{dot.x, dot.y};
  for (const std::uint32_t other : near) {
    const double dx = dot.x - dots[other].x;
    const double dy = dot.y - dots[other].y;
    const double distance = std::sqrt(dx * dx + dy * dy);
    const double overlap = std::min(dot.room, dots[other].room) - distance;
    if (distance == 0 || overlap <= 0) continue;
    target.x += 0.4 * overlap * dx / distance;
    target.y += 0.4 * overlap * dy / distance;
  }
  if (2 * ink.at(target.x, dot.y) > dot.ink) dot.x = target.x;
  if (2 * ink.at(dot.x, target.y) > dot.ink) dot.y = target.y;
  return dot;
}

void spreadEvenly(std::vector<Dot>& dots, const Ink& ink, const std::stop_token& stop) {
  std::vector<Near> near(dots.size());
  {
    const Cloud cloud{dots, stop};
    const Tree tree(2, cloud);
    forEachDot(dots.size(), stop, [&](std::size_t dot) {
      std::array<double, std::tuple_size_v<Near>> squared{};
      const std::array query{dots[dot].x, dots[dot].y};
      near[dot].fill(dot);
      tree.knnSearch(query.data(), squared.size(), near[dot].data(), squared.data());
    });
  }
  std::vector<Dot> moved(dots.size());
  for (int round = 0; round < 8; ++round) {
    forEachDot(dots.size(), stop,
               [&](std::size_t dot) { moved[dot] = pushedAway(dots[dot], near[dot], dots, ink); });
    dots.swap(moved);
  }
}

}  // namespace

std::vector<City> stipple(const GreyImage& image, int cities, const std::stop_token& stop) {
  if (cities < 1 || cities > kMaxCities)
    throw Error(fmt::format("a drawing needs from 1 to {} cities, not {}", kMaxCities, cities));
  if (image.width < 1 || image.height < 1 ||
      std::ssize(image.pixels) != std::int64_t{image.width} * image.height)
    throw Error("the picture has no pixels, or not as many as its size says");
  const Ink ink(image);
  if (ink.total() == 0) throw Error("the picture is blank: it is all one tone");

  std::vector<Dot> dots = ErrorDiffuser(ink, cities, stop).initialise();
  spreadEvenly(dots, ink, stop);
  spreadEvenly(dots, ink, stop);

  std::vector<City> placed(dots.size());
  std::transform(dots.begin(), dots.end(), placed.begin(), [&](const Dot& dot) {
    return City{dot.x, image.height - dot.y};
  });
  Random().shuffle(std::span(placed));  // the curve's order would be a tour for nothing
  return placed;
}

}  // namespace ks::tour
