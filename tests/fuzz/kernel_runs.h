#pragma once

#include <string_view>

namespace ks::fuzz {

/// Lists, runs and traces PTX with as many buffers and sizes as its kernel takes. Throws Refusal.
void runPtx(std::string_view ptx);

/// Reads a source's launch comment and its knobs. Throws Refusal.
void readAnnotations(std::string_view source);
void readExerciseText(std::string_view text);

}  // namespace ks::fuzz
