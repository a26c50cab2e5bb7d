#pragma once

#include "gpu/warps/directives.h"
#include "gpu/warps/exercise_file.h"

namespace ks::warps {

/// What a launch comment sets, besides the exercise's sizes.
inline constexpr std::array<std::string_view, 4> kLaunchWords{"exercise", "grid", "block", "shared"};

/// Of one buffer, when a kernel is timed.
inline constexpr int kMaxRealElements = 1 << 26;

/// Whose limits a launch keeps within.
enum class Scale { Model, Card };

/// The one that the launch comment names: `own`, or else a built-in one. If it names none, `own` or else
/// `free`. Throws Refusal.
std::shared_ptr<const Exercise> exerciseOf(const Directives& directives, const ExerciseFile* own);

/// The launch that the comment asks for, as yet without buffers. `fixed` sizes go before the comment's.
/// Throws Refusal.
Launch planOf(const Directives& directives, const Exercise& exercise, Sizes fixed = {},
              Scale scale = Scale::Model);

/// Of an expression on that line of the exercise's file. Throws Refusal.
int valueOf(std::string_view expression, int line, const Exercise& exercise, Sizes sizes);

/// Of the launch comment, or 0.
int launchLine(const Directives& directives);

}  // namespace ks::warps
