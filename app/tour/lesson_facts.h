#pragma once

#include "app/lessons/vocabulary.h"

namespace ks::app::facts {

void addTourFacts(Vocabulary& vocabulary);

Fact lengthOf(const Results& results, double length);

}  // namespace ks::app::facts
