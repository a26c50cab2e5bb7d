#include "gpu/lab/ceilings.h"

#include <algorithm>
#include <array>

namespace ks::lab {
namespace {

using C = Ceilings;

struct Order {
  double C::*higher;
  double C::*lower;
  double least;  ///< their ratio; under 1 where the two may be level

  bool brokenBy(const Ceilings& ceilings) const {
    return ceilings.*higher > 0 && ceilings.*higher < least * ceilings.*lower;
  }
};

constexpr std::array kOrders{Order{&C::singlePrecision, &C::doublePrecision, 1},
                             Order{&C::singlePrecision, &C::oneCore, 0.9},
                             Order{&C::oneCore, &C::scalar, 0.9}, Order{&C::cache, &C::memory, 0.9},
                             Order{&C::firstCache, &C::cache, 0.9}};

}  // namespace

Ceilings withoutContradictions(Ceilings ceilings) {
  const Ceilings measured = ceilings;
  for (const Order& order : kOrders) {
    if (order.brokenBy(measured)) ceilings.*order.higher = 0;
  }
  return ceilings;
}

bool contradicts(const Ceilings& ceilings) {
  return std::ranges::any_of(kOrders, [&ceilings](const Order& order) { return order.brokenBy(ceilings); });
}

Ceilings bestOf(Ceilings one, const Ceilings& other) {
  for (const auto rate : {&C::memory, &C::cache, &C::firstCache, &C::toCard, &C::fromCard,
                          &C::singlePrecision, &C::doublePrecision, &C::tensor, &C::oneCore, &C::scalar})
    one.*rate = std::max(one.*rate, other.*rate);
  return one;
}

}  // namespace ks::lab
