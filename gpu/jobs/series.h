#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <typeinfo>
#include <vector>

namespace ks {

/// The points of a run's curve. Each workbench has its own type of point, which only it reads.
class Series {
 public:
  template <class Point>
  void add(const Point& point) {
    static_assert(std::is_trivially_copyable_v<Point>);
    type_ = &typeid(Point);
    pointBytes_ = sizeof(Point);
    const auto* first = reinterpret_cast<const std::byte*>(&point);
    bytes_.insert(bytes_.end(), first, first + sizeof(Point));
  }

  /// `other` has points of the same type.
  void append(const Series& other, std::size_t first, std::size_t count) {
    if (count == 0) return;
    type_ = other.type_;
    pointBytes_ = other.pointBytes_;
    const auto part = std::span(other.bytes_).subspan(first * pointBytes_, count * pointBytes_);
    bytes_.insert(bytes_.end(), part.begin(), part.end());
  }
  void append(const Series& other) { append(other, 0, other.size()); }

  /// Empty if the points are of another type.
  template <class Point>
  std::span<const Point> as() const {
    if (*type_ != typeid(Point)) return {};
    return {reinterpret_cast<const Point*>(bytes_.data()), size()};
  }

  std::size_t size() const { return bytes_.size() / pointBytes_; }
  bool empty() const { return bytes_.empty(); }
  void clear() { bytes_.clear(); }

 private:
  const std::type_info* type_ = &typeid(void);
  std::size_t pointBytes_ = 1;
  std::vector<std::byte> bytes_;
};

}  // namespace ks
