#pragma once

// How a kernel is read.

#include "app/session/load_request.h"

namespace ks::app {

// clang-format off
inline constexpr InputOption kKnobOption{"knob", InputOption::Type::Texts, "NAME=N",
    "Set a constant that the source marks as a knob, or the block size as block=N."};
inline constexpr InputOption kPieceOption{"piece", InputOption::Type::File, "FILE",
    "Run on a piece of this file: audio for fir, vectors for nearest, or cities for tour-lengths.", "piece_file"};
inline constexpr InputOption kExerciseOption{"exercise", InputOption::Type::File, "FILE",
    "A teacher's exercise for the kernel. [NAME.exercise beside it, if its comment names NAME]", "exercise_file"};
// clang-format on

}  // namespace ks::app
