#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string_view>

#include "gpu/warps/model.h"
#include "gpu/warps/result.h"

namespace ks::warps {

/// What a kernel for one exercise has to be, and to do.
struct Task {
  std::string exercise;   ///< such as "fir"
  std::string title;      ///< such as "FIR filter"
  std::string signature;  ///< the whole head of the function, on one line
  std::string text;       ///< a sentence or two

  bool operator==(const Task&) const = default;
};

/// Of the built-in exercises, in the order of the starters.
std::span<const Task> tasks();

/// Throws Refusal if the source names no exercise that exists.
Task taskOf(const Kernel& kernel);

/// A source with the task's signature, that does nothing yet.
std::string emptyKernelFor(const Task& task);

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

/// The starters, and then the kernels that only lessons show. Those have no summary, and most have a mistake.
std::span<const Starter> builtInKernels();

/// The launch that the source's comment asks for, on its exercise's inputs. Throws Refusal.
Launch launchOf(const Kernel& kernel);

/// The same at the exercise's real sizes, for a card, and never on a piece. Throws Refusal.
Launch realLaunchOf(const Kernel& kernel);

/// The launch for sizes of the caller's, within a card's limits, and without buffers. Throws Refusal.
Launch cardPlanOf(const Kernel& kernel, std::span<const Size> sizes);

/// The `__constant__` array that gets a copy of that input, or nothing. Throws Refusal.
std::string constantArrayOf(const Kernel& kernel, std::string_view input);

/// Runs the entry named `kernel` once, and gives the launch's buffers as it has left them.
using Executor = std::function<std::vector<Buffer>(std::string_view ptx, const Launch& launch)>;

/// An output against that of the exercise's reference, if it has one. `launch` is as before the run. Throws
/// Refusal.
std::optional<Comparison> compare(const Kernel& kernel, const Launch& launch, const Buffer& output,
                                  const Executor& execute);

/// Runs the kernel on the model, and compares. A refusal is among the result's diagnostics. Throws Cancelled.
Result examine(const Kernel& kernel, const std::stop_token& stop = {});

/// The same on a launch of the caller's, without the exercise's limits and the frequency response.
Result examine(const Kernel& kernel, Launch launch, const std::stop_token& stop, const Budget& budget = {});

// Pieces of users' data, cut to a size that the model runs in a moment.
Piece audioPiece(std::string_view name, std::span<const float> samples);
Piece vectorsPiece(std::string_view name, std::span<const float> rows, int dimensions);
Piece citiesPiece(std::string_view name, std::span<const float> x, std::span<const float> y);

}  // namespace ks::warps
