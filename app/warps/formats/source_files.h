#pragma once

// Users' kernels and teachers' exercises, from their files. Failures throw Error, which names the file.

#include "app/io/reading.h"
#include "gpu/warps/kernel.h"

namespace ks::app {

inline constexpr const char* kExerciseSuffix = ".exercise";

inline bool isExercisePath(const QString& path) {
  return path.endsWith(kExerciseSuffix, Qt::CaseInsensitive);
}

/// As yet without PTX.
warps::Kernel readKernelSource(Reading& reading);

/// Compiles its reference, and tries that on each case, with the data of that seed.
std::shared_ptr<const warps::ExerciseFile> readExercise(const QString& path, const std::stop_token& stop,
                                                        std::uint64_t seed = 0);

/// The file beside `path` of the exercise that its source names. Empty if there is none, or if the exercise
/// is built in.
QString exerciseBeside(const QString& path, std::string_view source);

}  // namespace ks::app
