#include "app/warps/window/live_compiler.h"

#include "app/warps/compile_job.h"

namespace ks::app {

LiveCompiler::LiveCompiler(Ledger& ledger) : runner_(ledger) {
  constexpr int kRestMs = 600;
  pause_.setSingleShot(true);
  pause_.callOnTimeout(this, &LiveCompiler::start);
  rest_.setSingleShot(true);
  rest_.setInterval(kRestMs);
  rest_.callOnTimeout(this, &LiveCompiler::answer);

  connect(&runner_, &Runner::updated, this, [this](const Update& update) {
    if (const auto made = update.result.as<warps::Kernel>(); made && runner_.id() == awaited_) take(*made);
  });
  connect(&runner_, &Runner::finished, this, [this](const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Failed && outcome.id == awaited_)
      take({.diagnostics = {{.message = outcome.message}}});
  });
}

void LiveCompiler::compile(warps::Kernel kernel, bool typing) {
  cancel();
  wanted_ = std::move(kernel);
  if (!typing) return start();
  constexpr int kRepeatMs = 50;  // a key that is held down repeats sooner, and need not start clang each time
  pause_.start(sinceKey_.isValid() && sinceKey_.elapsed() < kRepeatMs ? kRepeatMs : 0);
  sinceKey_.start();
  rest_.start();
}

void LiveCompiler::cancel() {
  wanted_.reset();
  made_ = false;
  awaited_ = 0;
  pause_.stop();
  rest_.stop();
  runner_.abandon();
}

void LiveCompiler::remember(const warps::Kernel& kernel) {
  constexpr std::size_t kMostRecent = 16;
  if (kernel.ptx.empty()) return;
  warps::Kernel kept = kernel;
  kept.piece.reset();
  std::erase_if(recent_, [&kept](const warps::Kernel& each) { return each.source == kept.source; });
  recent_.push_back(std::move(kept));
  if (recent_.size() > kMostRecent) recent_.pop_front();
}

void LiveCompiler::start() {
  const auto known = std::ranges::find(recent_, wanted_->source, &warps::Kernel::source);
  if (known != recent_.end()) return take(*known);
  awaited_ = runner_.start(CompileRequest{*wanted_});
}

void LiveCompiler::take(const warps::Kernel& made) {
  awaited_ = 0;
  wanted_->ptx = made.ptx;
  wanted_->compiler = made.compiler;
  wanted_->diagnostics = made.diagnostics;
  made_ = true;
  remember(*wanted_);
  if (!wanted_->ptx.empty() || !rest_.isActive()) answer();
}

void LiveCompiler::answer() {
  if (!std::exchange(made_, false)) return;
  rest_.stop();
  Q_EMIT compiled(share(*std::exchange(wanted_, std::nullopt)));
}

}  // namespace ks::app
