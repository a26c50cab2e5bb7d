#pragma once

#include "gpu/lab/subject.h"
#include "gpu/lvq/snapshot.h"

namespace ks::lab {

/// A race of the searches for a model's prototypes, as the classifier's ladder shows it: each method once,
/// with the samples already on its device. Once the race is complete, it also lists the methods that had no
/// card.
lvq::Ladder ladderOf(const Race& race, const Subject& subject);

}  // namespace ks::lab
