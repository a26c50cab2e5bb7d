#pragma once

#include <QElapsedTimer>
#include <deque>

#include "app/session/runner.h"
#include "gpu/warps/kernel.h"

namespace ks::app {

/// Compiles a source while it is being typed. Only the latest is ever answered: at once if it compiles, and
/// otherwise when the hand has rested, since every half-typed line is an error.
class LiveCompiler : public QObject {
  Q_OBJECT

 public:
  explicit LiveCompiler(Ledger& ledger);

  /// The answer keeps the name, the piece and the exercise.
  void compile(warps::Kernel kernel, bool typing);
  void cancel();
  bool busy() const { return wanted_.has_value(); }

  /// Going back to one of the last few, as by undo or a slider, needs no compiler.
  void remember(const warps::Kernel& kernel);

 Q_SIGNALS:
  /// A compiler that is missing is one of its errors.
  void compiled(const std::shared_ptr<const ks::warps::Kernel>& kernel);

 private:
  void start();
  void take(const warps::Kernel& made);
  void answer();

  std::optional<warps::Kernel> wanted_;
  bool made_ = false;  ///< `wanted_` has its PTX or its errors
  std::deque<warps::Kernel> recent_;
  QElapsedTimer sinceKey_;
  QTimer pause_;
  QTimer rest_;
  RunId awaited_ = 0;
  Runner runner_;
};

}  // namespace ks::app
