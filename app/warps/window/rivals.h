#pragma once

#include "app/session/runner.h"
#include "ui/warps/warps_page.h"

namespace ks::app {

/// Finds the version that the kernel is compared with: the one before, the pinned one, or a starter, which it
/// runs on the kernel's own data.
class Rivals : public QObject {
 public:
  Rivals(Ledger& ledger, ui::WarpsPage& page);

  /// As VersionView names them. `choose` throws UsageError.
  const QString& chosen() const { return chosen_; }
  void choose(const QString& name);

  const KernelVersion& pinned() const { return pinned_; }
  void setPinned(const KernelVersion& version);

  void noteRun();  ///< the page shows another
  bool busy() const { return runner_.active(); }

 private:
  QString resolved() const;
  void show();

  ui::WarpsPage& page_;
  QString chosen_ = ui::VersionView::kPrevious;
  KernelVersion last_;
  KernelVersion previous_;  ///< before the last change that made a difference
  KernelVersion pinned_;
  std::shared_ptr<const warps::Kernel> starter_;
  std::shared_ptr<const warps::Result> starterResult_;
  Runner runner_;
};

}  // namespace ks::app
