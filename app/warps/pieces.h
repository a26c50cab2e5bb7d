#pragma once

// How an exercise comes by a piece of another workbench's input.

#include <QObject>
#include <map>

#include "app/session/runner.h"
#include "gpu/warps/kernel.h"

namespace ks::app {

struct Workbench;

/// An exercise that is another workbench's own job.
struct PieceSource {
  std::string_view exercise;
  const Workbench* workbench;  ///< its `noun` says what the piece is of
  warps::Piece (*choose)(std::string_view name, std::span<const float> values, int columns);

  warps::Piece cut(const Input& input) const;  ///< throws Error if the input has nothing that serves
};

/// Null for an exercise that takes no piece.
const PieceSource* pieceSourceOf(std::string_view exercise);

/// The same, but it throws UsageError if there is none.
const PieceSource& pieceSourceFor(std::string_view exercise);

/// Whether it has one, and its source is for that exercise.
bool usesItsPiece(const warps::Kernel& kernel);

/// Knows the input that each workbench has last run or replayed, for as long as that workbench keeps it.
class LoadedInputs : public QObject {
 public:
  explicit LoadedInputs(Session& session);

  /// Whether there is an input for that exercise.
  bool offers(std::string_view exercise) const;

  /// Throws Error, which says what has to be loaded, if there is none.
  std::shared_ptr<const warps::Piece> pieceFor(std::string_view exercise) const;

 private:
  std::map<const Workbench*, std::weak_ptr<const void>> inputs_;
};

}  // namespace ks::app
