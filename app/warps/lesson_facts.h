#pragma once

#include "app/lessons/vocabulary.h"

namespace ks::app::facts {

void addKernelFacts(Vocabulary& vocabulary);

}  // namespace ks::app::facts
