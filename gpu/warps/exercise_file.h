#pragma once

// An exercise, as its file gives it. docs/reference/marking.md has the format.

#include <map>
#include <span>
#include <string_view>

#include "gpu/warps/exercise.h"

namespace ks::warps {

/// An `int` parameter of an exercise's kernel. It is at least 1.
struct SizeRule {
  std::string name;
  int usual = 0;
  int most = kMaxElements;
  int real = 0;  ///< for timing on a card; 0 leaves it to the kernel
};

using Sizes = std::span<const Size>;

/// What a buffer holds before the launch.
struct Fill {
  enum class Kind { Unwritten, Zeros, Index, Whole, Addends, Orders, Uniform, Tones, LowPass };

  Kind kind = Kind::Unwritten;
  double low = 0;  ///< of Uniform
  double high = 0;
  std::string first = {};  ///< expressions: the ends of Whole, or the period of Index
  std::string last = {};
  int line = 0;
};

struct BufferRule {
  std::string name;
  Buffer::Type type = Buffer::Type::Float;
  std::vector<std::string> extents;  ///< one expression, or two for a matrix
  Fill fill;
  std::string constantArray;  ///< the `__constant__` array that gets a copy
  int line = 0;
};

/// One input that a submission is marked on.
struct Case {
  std::string title;
  std::vector<Size> sizes;            ///< all of them
  std::map<std::string, Fill> fills;  ///< in place of the buffers' own
  int line = 0;
};

/// The most that a submission may spend of one measure.
struct Limit {
  std::string measure;
  double most = 0;
};

struct Exercise {
  Task task;
  std::vector<SizeRule> sizes;
  std::vector<BufferRule> buffers;  ///< the inputs, and last the output
  std::string grid;                 ///< where the source gives none
  std::string block = "128";
  std::string work;       ///< factors, whose product says how long a run is
  bool response = false;  ///< it is a filter, whose second input is its taps

  std::optional<double> tolerance = 1e-4;  ///< none if the reference gives each element its own
  std::vector<Limit> limits;
  std::vector<Case> cases;           ///< the first has the usual sizes
  std::int64_t budget = 32'000'000;  ///< warp instructions for one case

  std::string reference;  ///< CUDA C, on the same lines as in the file; empty if any output will do
  std::string ptx;        ///< of the reference
  std::string starter;
};

/// Throws Refusal, with the line of the file.
Exercise parseExercise(const ExerciseFile& file);

struct BuiltInExercise {
  std::shared_ptr<const ExerciseFile> file;
  std::shared_ptr<const Exercise> exercise;
};

/// The first is `free`.
std::span<const BuiltInExercise> builtInExercises();

/// Null if there is none.
const BuiltInExercise* builtInExercise(std::string_view name);

/// Letters, digits and hyphens, so that it is also safe as the name of a file.
bool isExerciseName(std::string_view name);

}  // namespace ks::warps
