#include "app/warps/pieces.h"

#include <fmt/format.h>

#include "app/io/reading.h"
#include "app/workbench.h"
#include "gpu/warps/launch_plan.h"

namespace ks::app {

LoadedInputs::LoadedInputs(Session& session) {
  connect(&session.runner, &Runner::started, this, [this](const Request& request) {
    if (const Input input = request.input()) inputs_[workbenchOf(input)] = input.pointer();
  });
}

bool LoadedInputs::offers(std::string_view exercise) const {
  const PieceSource* source = pieceSourceOf(exercise);
  const auto known = source != nullptr ? inputs_.find(source->workbench) : inputs_.end();
  return known != inputs_.end() && !known->second.expired();
}

std::shared_ptr<const warps::Piece> LoadedInputs::pieceFor(std::string_view exercise) const {
  const PieceSource& source = pieceSourceFor(exercise);
  const Workbench& workbench = *source.workbench;
  const auto known = inputs_.find(&workbench);
  const std::shared_ptr<const void> input = known != inputs_.end() ? known->second.lock() : nullptr;
  if (!input)
    throw Error(fmt::format("There is no piece to take. Open {} in the workbench {} first.", workbench.noun,
                            workbench.title));
  return share(source.cut({input, workbench.inputType}));
}

bool usesItsPiece(const warps::Kernel& kernel) {
  const auto exercise = [&] { return warps::exerciseOf(warps::Directives(kernel.source)).task.exercise; };
  return kernel.piece && unlessItFails(exercise) == kernel.piece->exercise;
}

const PieceSource& pieceSourceFor(std::string_view exercise) {
  const PieceSource* source = pieceSourceOf(exercise);
  if (source == nullptr)
    throw UsageError(
        fmt::format("the exercise {} takes no piece; fir, nearest and tour-lengths do", exercise));
  return *source;
}

}  // namespace ks::app
