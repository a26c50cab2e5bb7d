#include "app/warps/window/rivals.h"

#include "gpu/jobs/warps_jobs.h"
#include "ui/common/format.h"

namespace ks::app {
namespace {

using ui::VersionView;

const warps::Starter* starterCalled(const QString& name) {
  const auto found = std::ranges::find(warps::starters(), name.toStdString(), &warps::Starter::name);
  return found == warps::starters().end() ? nullptr : &*found;
}

/// The one before a starter, or after the first; and for another kernel the first. Null for `free`, whose
/// starters do different jobs.
const warps::Starter* neighbourOf(const KernelVersion& run) {
  if (!run.result->comparison) return nullptr;
  const warps::Starter* before = nullptr;
  const warps::Starter* first = nullptr;
  for (const warps::Starter& starter : warps::starters()) {
    if (starter.exercise != run.result->exercise) continue;
    if (starter.source == run.kernel->source) {
      if (before != nullptr) return before;
    } else {
      before = &starter;
      if (first == nullptr) first = &starter;
    }
  }
  return first;
}

}  // namespace

Rivals::Rivals(Ledger& ledger, ui::WarpsPage& page) : page_(page), runner_(ledger) {
  connect(&page, &ui::WarpsPage::viewChanged, this, &Rivals::show);
  connect(&page.versions(), &VersionView::chosen, this, &Rivals::choose);
  connect(page.controls().pin, &QAction::triggered, this, [this] {
    pinned_ = page_.run();
    choose(VersionView::kPinned);
    page_.setView(ui::WarpsView::Compare);
  });
  connect(&runner_, &Runner::updated, this, [this](const Update& update) {
    if (!update.result) return;
    starterResult_ = update.result.as<warps::Result>();
    show();
  });
}

void Rivals::choose(const QString& name) {
  if (name != VersionView::kPrevious && name != VersionView::kPinned && starterCalled(name) == nullptr)
    throw UsageError("a kernel is compared with previous, pinned, or one of " +
                     ui::namesIn(warps::starters()).join(", ").toStdString());
  chosen_ = name;
  show();
}

void Rivals::setPinned(const KernelVersion& version) {
  if (std::exchange(pinned_, version) == version) return;
  if (version) chosen_ = VersionView::kPinned;
  show();
}

void Rivals::noteRun() {
  const KernelVersion& run = page_.run();
  if (run && last_ && run.result->exercise != last_.result->exercise) {
    previous_ = {};
    if (chosen_ != VersionView::kPinned) chosen_ = VersionView::kPrevious;
  } else if (run && last_ &&
             (run.result->report.counts != last_.result->report.counts ||
              run.result->passed() != last_.result->passed())) {
    previous_ = last_;
  }
  if (run) last_ = run;
  show();
}

QString Rivals::resolved() const {
  if (chosen_ != VersionView::kPrevious && (chosen_ != VersionView::kPinned || pinned_)) return chosen_;
  const warps::Starter* neighbour = previous_ ? nullptr : neighbourOf(page_.run());
  return neighbour != nullptr ? ui::text(neighbour->name) : VersionView::kPrevious;
}

void Rivals::show() {
  const KernelVersion& run = page_.run();
  if (!run || page_.view() != ui::WarpsView::Compare) return page_.setOther({});
  const QString name = resolved();
  page_.versions().offer(run.result->exercise, static_cast<bool>(pinned_), name);
  const warps::Starter* starter = starterCalled(name);
  if (starter == nullptr)
    return page_.setOther(name == VersionView::kPinned ? pinned_ : (previous_ ? previous_ : run));

  if (!starter_ || starter_->name != starter->name || starter_->piece != run.kernel->piece) {
    warps::Kernel kernel = starter->kernel();
    kernel.piece = run.kernel->piece;
    starter_ = share(std::move(kernel));
    starterResult_.reset();
    runner_.start(KernelRequest{.kernel = starter_, .settings = {{DeviceChoice::Kind::Cpu}}});
  }
  page_.setOther(starterResult_ ? KernelVersion{starter_, starterResult_} : KernelVersion());
}

}  // namespace ks::app
