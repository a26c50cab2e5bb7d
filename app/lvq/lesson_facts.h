#pragma once

#include "app/lessons/vocabulary.h"

namespace ks::app::facts {

void addLvqFacts(Vocabulary& vocabulary);

}  // namespace ks::app::facts
