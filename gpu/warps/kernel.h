#pragma once

#include <algorithm>
#include <memory>

#include "gpu/runtime/error.h"
#include "gpu/warps/launch.h"

namespace ks::warps {

/// What the compiler calls the source. Only that file's lines are counted by line.
inline constexpr const char* kSourceName = "kernel.cu";

inline constexpr int kMaxSourceBytes = 256 << 10;
inline constexpr int kMaxPtxBytes = 4 << 20;

/// What the compiler, the launch comment's reader or the model has to say about a place in the source.
struct Diagnostic {
  int line = 0;  ///< from 1; 0 if it concerns no line
  int column = 0;
  bool error = true;  ///< else a warning
  std::string message;
};

/// A piece of the user's own audio, vectors or cities, in place of an exercise's inputs.
struct Piece {
  std::string exercise;
  std::string origin;  ///< for a caption, such as "2,048 samples of song.flac"
  std::vector<Buffer> buffers;
  std::vector<Size> sizes;
};

/// A teacher's exercise: the whole of its file, and what the compiler made of its reference.
struct ExerciseFile {
  std::string text;
  std::string ptx;
};

/// The workbench's input: a source, and what the compiler made of it.
struct Kernel {
  std::string name;
  std::string source;
  std::string ptx;       ///< empty if it did not compile
  std::string compiler;  ///< such as "clang 14.0.6"
  std::vector<Diagnostic> diagnostics;
  std::shared_ptr<const Piece> piece;                      ///< used if it is for the source's exercise
  std::shared_ptr<const ExerciseFile> exercise = nullptr;  ///< used unless the source names another
};

inline bool hasError(const std::vector<Diagnostic>& diagnostics) {
  return std::ranges::any_of(diagnostics, &Diagnostic::error);
}

/// A source or its PTX cannot be run.
class Refusal : public Error {
 public:
  Refusal(int line, const std::string& cause) : Error(cause), line_(line) {}

  Diagnostic diagnostic() const { return {line_, 0, true, what()}; }

 private:
  int line_;
};

/// The kernel's parameters are not those of the launch.
class WrongSignature : public Refusal {
 public:
  using Refusal::Refusal;
};

}  // namespace ks::warps
