#include "gpu/lvq/ladder_timer.h"

#include <utility>

#include "gpu/lvq/classifier.h"
#include "gpu/lvq/evaluator.h"
#include "gpu/lvq/methods.h"

namespace ks::lvq {
namespace {

constexpr int kCallsPerRung = 60;
constexpr int kMostPasses = 15;

}  // namespace

LadderTimer::LadderTimer(Context& context, const Dataset& dataset, const Model& model, Device cpu,
                         std::string whyNoCard)
    : context_(context),
      model_(model),
      cpu_(std::move(cpu)),
      whyNoCard_(std::move(whyNoCard)),
      space_(context, dataset, scalingFor(dataset, model)),
      queries_(context, "Rows to search for", dataset.mainRows()),
      winners_(context, "Winners", queries_.size()),
      ladder_{dataset.mainRows(), model.rank() > 0 ? model.rank() : space_.features(), model.size()} {
  for (int row = 0; row < ladder_.rows; ++row) queries_[row] = {row};
  methods_.reserve(methods().size());
  for (std::size_t row = methods().size(); row-- > 0;) methods_.push_back(&methods()[row]);
}

bool LadderTimer::step() {
  if (!engine_) {
    beginRung();
  } else {
    const int count = std::min(piece_, rung_.rowsTimed - searched_);
    const Timed timed = search(searched_, count);
    pass_ = {pass_.ms + timed.ms, pass_.calls + timed.calls};
    searched_ += count;
    if (searched_ == rung_.rowsTimed) {
      searched_ = 0;
      rung_.calls = pass_.calls;
      passesMs_.push_back(std::exchange(pass_, {}).ms);
      if (std::ssize(passesMs_) >= std::min(kMostPasses, kCallsPerRung / divideUp(rung_.rowsTimed, piece_)))
        endRung();
    }
  }
  return ladder_.rungs.size() < methods_.size();
}

void LadderTimer::beginRung() {
  const Method<EngineFactory>& method = *methods_[ladder_.rungs.size()];
  rung_ = {std::string(method.info.name), std::string(method.info.summary),
           method.info.backend == Backend::Cpu ? cpu_ : context_.device()};
  if (rung_.device.backend != method.info.backend) {
    rung_.device = {.backend = method.info.backend};
    rung_.unavailable = whyNoCard_;
    ladder_.rungs.push_back(rung_);
    return;
  }
  engine_ = method.make(context_, {space_, model_});
  piece_ = std::min(ladder_.rows, rowsForCall(engine_->rowsPerSearch()));
  rung_.rowsTimed = std::min(ladder_.rows, kCallsPerRung * piece_);
  passesMs_.clear();
  search(0, piece_);  // to warm up
}

// From the start of the first stage or kernel to the end of the last, with all that lies between them. That
// leaves out only the list of rows on its way to the card, and the winners on their way back.
LadderTimer::Timed LadderTimer::search(int first, int count) {
  const std::size_t before = context_.timings().size();
  engine_->search(queries_.view(first, count), winners_.view(first, count));
  std::span<const Timing> timings = context_.timings().subspan(before);
  while (timings.front().activity == Activity::Copy) timings = timings.subspan(1);
  while (timings.back().activity == Activity::Copy) timings = timings.first(timings.size() - 1);
  return {timings.back().startMs + timings.back().durationMs - timings.front().startMs,
          static_cast<double>(timings.size())};
}

void LadderTimer::endRung() {
  engine_.reset();
  std::ranges::sort(passesMs_);
  const double toAll = static_cast<double>(ladder_.rows) / rung_.rowsTimed;
  rung_.measuredMs = passesMs_[passesMs_.size() / 2];
  rung_.fullMs = rung_.measuredMs * toAll;
  rung_.calls *= toAll;
  if (ladder_.rungs.empty()) referenceWinners_.assign(winners_.data(), winners_.data() + rung_.rowsTimed);
  rung_.compared = std::min(rung_.rowsTimed, static_cast<int>(referenceWinners_.size()));
  for (int row = 0; row < rung_.compared; ++row)
    rung_.differing += winners_[row] != referenceWinners_[row] ? 1 : 0;
  ladder_.rungs.push_back(rung_);
}

double LadderTimer::progress() const {
  return static_cast<double>(ladder_.rungs.size()) / static_cast<double>(methods_.size());
}

}  // namespace ks::lvq
