#pragma once

#include <QString>
#include <array>

#include "gpu/tour/problem.h"
#include "ui/tour/run_history.h"

namespace ks::ui {

enum class View { Best, Hot, Chains, Consensus, Changes, Spread };

struct ViewInfo {
  const char* name;  ///< for the command line
  const char* title;
  tour::Watch watch;
};

inline constexpr int kChainsShown = 6;

/// In the order of View.
inline constexpr std::array<ViewInfo, 6> kViews{{{"best", "Best tour", {}},
                                                 {"hot", "Hot tour", {.chains = 1}},
                                                 {"chains", "Several chains", {.chains = kChainsShown}},
                                                 {"consensus", "Edge consensus", {.consensus = true}},
                                                 {"changes", "Recent changes", {}},
                                                 {"spread", "Chain lengths", {}}}};

/// One moment of a run in one view: what to draw, and what to say of it.
struct Scene {
  View view = View::Best;
  std::shared_ptr<const tour::Snapshot> snapshot;  ///< may be null
  QString caption;
  std::vector<tour::SharedEdge> added;  ///< for View::Changes, like `removed`
  std::vector<tour::SharedEdge> removed;
};

/// Where the snapshot lacks what the view needs, this is the best tour, and the caption says so.
Scene makeScene(View view, const tour::Problem& problem, const TimedSnapshot& timed,
                const RunHistory& history);

/// A length in full, unless it is too long to read.
QString lengthText(double length, const tour::Problem& problem);
QString lengthWithUnit(double length, const tour::Problem& problem);

}  // namespace ks::ui
