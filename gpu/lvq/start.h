#pragma once

#include "gpu/lvq/planning.h"
#include "gpu/lvq/space.h"

namespace ks::lvq {

/// Fills in the prototypes that `layout` asks for, and for GMLVQ a projection on the principal directions. It
/// is done on the CPU, so that every engine starts from the same model.
void startModel(Context& context, const Dataset& dataset, const Space& space, const Layout& layout,
                Model& model);

}  // namespace ks::lvq
