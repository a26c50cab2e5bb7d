#pragma once

#include "app/lessons/vocabulary.h"

namespace ks::app::facts {

void addKernelFacts(Vocabulary& vocabulary);

/// Its first error, or empty if the kernel has run.
std::string whyNotRun(const Results& results);

}  // namespace ks::app::facts
