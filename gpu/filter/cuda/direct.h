#pragma once

#include "gpu/filter/layout.h"

namespace ks::filter {

/// The chunks of `direct`. A user's kernel gets the same, so that the two can be compared.
Layout directLayout(const Device& card, const Bank& bank, const Sizing& sizing);

}  // namespace ks::filter
