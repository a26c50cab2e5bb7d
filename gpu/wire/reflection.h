// The fields of an aggregate, in their order. C++20 has no reflection, but it can count how many initialisers
// a type takes, and bind as many names to it.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

namespace ks::wire {

struct AnyField {
  template <class Field>
  operator Field&() const;
};

template <class Aggregate, class... Fields>
constexpr std::size_t fieldCount() {
  if constexpr (requires { Aggregate{Fields()..., AnyField()}; }) {
    return fieldCount<Aggregate, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KS_BIND(count, ...)        \
  if constexpr (kCount == count) { \
    auto& [__VA_ARGS__] = value;   \
    return std::tie(__VA_ARGS__);  \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// References to the fields.
template <class Aggregate>
auto fieldsOf([[maybe_unused]] Aggregate& value) {
  constexpr std::size_t kCount = fieldCount<std::remove_const_t<Aggregate>>();
  static_assert(kCount <= 24, "add a line below");
  if constexpr (kCount == 0) return std::tie();
  KS_BIND(1, a)
  KS_BIND(2, a, b)
  KS_BIND(3, a, b, c)
  KS_BIND(4, a, b, c, d)
  KS_BIND(5, a, b, c, d, e)
  KS_BIND(6, a, b, c, d, e, f)
  KS_BIND(7, a, b, c, d, e, f, g)
  KS_BIND(8, a, b, c, d, e, f, g, h)
  KS_BIND(9, a, b, c, d, e, f, g, h, i)
  KS_BIND(10, a, b, c, d, e, f, g, h, i, j)
  KS_BIND(11, a, b, c, d, e, f, g, h, i, j, k)
  KS_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l)
  KS_BIND(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  KS_BIND(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  KS_BIND(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  KS_BIND(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  KS_BIND(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  KS_BIND(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  KS_BIND(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  KS_BIND(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  KS_BIND(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  KS_BIND(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  KS_BIND(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  KS_BIND(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
}

#undef KS_BIND

}  // namespace ks::wire
