#include "app/warps/pieces.h"

#include <fmt/format.h>

#include "app/session/input_reader.h"
#include "gpu/warps/exercise.h"

namespace ks::app {
namespace {

warps::Piece pieceOfAudio(std::string_view name, std::span<const float> samples, int /*columns*/) {
  return warps::audioPiece(name, samples);
}

warps::Piece pieceOfCities(std::string_view name, std::span<const float> places, int columns) {
  std::vector<float> x;
  std::vector<float> y;
  for (std::size_t city = 0; city < places.size(); city += columns) {
    x.push_back(places[city]);
    y.push_back(places[city + 1]);
  }
  return warps::citiesPiece(name, x, y);
}

const Workbench* workbenchCalled(std::string_view name) {
  return *std::ranges::find(workbenches(), name, &Workbench::name);
}

}  // namespace

warps::Piece PieceSource::cut(const Input& input) const {
  constexpr int kMostOffered = 1 << 21;
  const InputReader::Numbers numbers = workbench->reader.numbersOf(input, kMostOffered);
  return choose(workbench->reader.nameOf(input), numbers.values, numbers.columns);
}

const PieceSource* pieceSourceOf(std::string_view exercise) {
  static const std::array kSources{PieceSource{"fir", workbenchCalled("filter"), pieceOfAudio},
                                   PieceSource{"nearest", workbenchCalled("lvq"), warps::vectorsPiece},
                                   PieceSource{"tour-lengths", workbenchCalled("tour"), pieceOfCities}};
  for (const PieceSource& source : kSources) {
    if (source.exercise == exercise) return &source;
  }
  return nullptr;
}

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
  const auto exercise = [&] { return warps::taskOf(kernel).exercise; };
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
