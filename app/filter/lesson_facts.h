#pragma once

#include "app/lessons/vocabulary.h"

namespace ks::app::facts {

void addFilterFacts(Vocabulary& vocabulary);

}  // namespace ks::app::facts
