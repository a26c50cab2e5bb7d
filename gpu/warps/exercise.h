#pragma once

#include <span>
#include <stop_token>
#include <string_view>

#include "gpu/warps/result.h"

namespace ks::warps {

/// What a kernel for one exercise has to be, and to do.
struct Task {
  std::string_view exercise;   ///< such as "fir"
  std::string_view title;      ///< such as "FIR filter"
  std::string_view signature;  ///< the whole head of the function, on one line
  std::string_view text;       ///< a sentence or two
};

/// In the order of the starters.
std::span<const Task> tasks();

/// A kernel to begin from. It comes with its PTX, so it needs no compiler.
struct Starter {
  std::string_view name;  ///< such as "fir-tiled"
  std::string_view exercise;
  std::string_view title;
  std::string_view summary;  ///< one sentence
  std::string_view card;     ///< the name of the built-in kernel's card that links to it, or empty
  std::string_view source;
  std::string_view ptx;
  std::string_view compiler;

  Kernel kernel() const;
};

/// By exercise, and within each from naive to tuned. The first is the default.
std::span<const Starter> starters();

/// The launch that the source's comment asks for, on its exercise's inputs. Throws Refusal.
Launch launchOf(const Kernel& kernel);

/// Runs the kernel on the model, and compares. A refusal is among the result's diagnostics. Throws Cancelled.
Result examine(const Kernel& kernel, const std::stop_token& stop = {});

// Pieces of users' data, cut to a size that the model runs in a moment.
Piece audioPiece(std::string_view name, std::span<const float> samples);
Piece vectorsPiece(std::string_view name, std::span<const float> rows, int dimensions);
Piece citiesPiece(std::string_view name, std::span<const float> x, std::span<const float> y);

}  // namespace ks::warps
