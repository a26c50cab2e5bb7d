#include "app/tour/window/tour_editor.h"

#include "app/io/text.h"
#include "ui/common/format.h"

namespace ks::app {

using ui::Tool;
using ui::TourCanvas;

TourEditor::TourEditor(ui::MapPanel& map) : map_(map) {
  const TourCanvas* canvas = &map.canvas();
  connect(canvas, &TourCanvas::cityAdded, this, [this](const tour::City& place) {
    request(InsertCity{problem_->size(), place});
  });
  connect(canvas, &TourCanvas::cityMoved, this, [this](int city, const tour::City& place) {
    request(MoveCity{city, place});
  });
  connect(canvas, &TourCanvas::cityDeleted, this, [this](int city) { request(RemoveCity{city}); });
  connect(canvas, &TourCanvas::cityNamed, this, [this](int city, const QString& name) {
    if (name != ui::cityName(*problem_, city)) request(NameCity{city, oneLine(name.toStdString())});
  });
  connect(canvas, &TourCanvas::cityPicked, this, &TourEditor::pick);
  connect(canvas, &TourCanvas::pickTakenBack, this, &TourEditor::takeBack);
  connect(&map, &ui::MapPanel::toolChanged, this, &TourEditor::toolChanged);
  connect(&map, &ui::MapPanel::routeChosen, this, [this](bool open) {
    if (problem_) request(tour::Route{open, problem_->route.start});
  });
  connect(&map.undo(), &QAction::triggered, this,
          [this] { sketching() && !sketch_.empty() ? takeBack() : replay(undo_, redo_); });
  connect(&map.redo(), &QAction::triggered, this, [this] { replay(redo_, undo_); });

  connect(&map.sketch(), &ui::RivalLine::adopted, this, [this] { adopt(sketch_); });
  connect(&map.sketch(), &ui::RivalLine::dismissed, this, [this] {
    sketch_.clear();
    showSketch();
  });
  connect(&map.reference(), &ui::RivalLine::adopted, this, [this] { adopt(reference_->order); });
  connect(&map.reference(), &ui::RivalLine::dismissed, this, [this] { setReference(nullptr, nullptr); });
  showSketch();
}

void TourEditor::open(ProblemPointer problem) {
  problem_ = std::move(problem);
  markSaved();
  order_.reset();
  undo_.clear();
  redo_.clear();
  sketch_.clear();
  reference_.reset();
  referenceOf_.reset();
}

void TourEditor::markSaved(bool saved) {
  saved_ = saved ? problem_ : std::make_shared<const tour::Problem>();
  unsaved_ = !saved;
}

void TourEditor::request(const Edit& edit) {
  try {
    checkEdit(*problem_, edit);
  } catch (const UsageError& error) {
    Q_EMIT refused(error.what());
    return;
  }
  redo_.clear();
  perform(edit, undo_);
}

void TourEditor::replay(std::vector<Edit>& from, std::vector<Edit>& to) {
  if (from.empty()) return;
  const Edit edit = std::move(from.back());
  from.pop_back();
  perform(edit, to);
}

void TourEditor::perform(const Edit& edit, std::vector<Edit>& inverses) {
  auto edited = std::make_shared<tour::Problem>(*problem_);
  auto patched = std::make_shared<std::vector<int>>(order());
  inverses.push_back(applyEdit(*edited, *patched, edit));
  order_ = std::move(patched);
  renumber(sketch_, edit);
  const bool whole =
      !std::holds_alternative<tour::Route>(edit) && edited->fixedEdges.size() <= problem_->fixedEdges.size();
  problem_ = std::move(edited);
  unsaved_ = problem_->cities != saved_->cities || problem_->names != saved_->names ||
             problem_->fixedEdges.size() != saved_->fixedEdges.size();
  Q_EMIT changed(whole);
}

void TourEditor::pick(int city) {
  if (sketching()) return extendSketch(city);
  tour::Route route = problem_->route;
  const bool start = map_.canvas().tool() == Tool::Start;
  std::optional<int>& picked = start ? route.start : route.end;
  std::optional<int>& other = start ? route.end : route.start;
  picked = picked == city ? std::nullopt : std::optional(city);
  if (other == city) other.reset();
  route.open = route.open || route.end;
  request(route);
}

void TourEditor::extendSketch(int city) {
  const tour::Route& route = problem_->route;
  if (sketch_.empty() && route.open && route.start) sketch_.push_back(*route.start);
  const bool tooSoon = route.end == city && std::ssize(sketch_) + 1 < problem_->size();
  if (!tooSoon && std::find(sketch_.begin(), sketch_.end(), city) == sketch_.end()) sketch_.push_back(city);
  showSketch();
}

void TourEditor::takeBack() {
  if (!sketch_.empty()) sketch_.pop_back();
  showSketch();
}

void TourEditor::adopt(const std::vector<int>& order) {
  order_ = std::make_shared<const std::vector<int>>(order);
  map_.setTool(Tool::Look);
  Q_EMIT changed(true);
}

void TourEditor::toolChanged() {
  if (problem_ && map_.canvas().tool() == Tool::Edit) {
    try {
      checkEdit(*problem_, MoveCity{});
    } catch (const UsageError& error) {
      map_.setTool(Tool::Look);
      Q_EMIT refused(error.what());
    }
  }
  showSketch();
}

void TourEditor::setReference(std::shared_ptr<const KnownTour> tour, ProblemPointer of) {
  reference_ = std::move(tour);
  referenceOf_ = std::move(of);
  showRivals();
}

std::shared_ptr<const KnownTour> TourEditor::reference() const {
  return reference_ && referenceOf_->cities == problem_->cities ? reference_ : nullptr;
}

void TourEditor::showRivals() {
  const bool fits = reference() != nullptr;
  map_.canvas().setReference(fits ? reference_->order : std::vector<int>());
  if (fits) {
    map_.reference().setTour(ui::text(reference_->name), *problem_, reference_->order);
  } else {
    map_.reference().setRemark(
        reference_ ? ui::text(reference_->name) + " is hidden, since the cities have changed" : "");
  }
  showSketch();
}

void TourEditor::showSketch() {
  map_.setUndoable(!undo_.empty() || (sketching() && !sketch_.empty()), !redo_.empty());
  if (!problem_) return;
  map_.canvas().setSketch(sketch_, sketching() && std::ssize(sketch_) < problem_->size());
  map_.sketch().setTour("Your tour", *problem_, sketch_);
  // The line comes with the tool, so that the map does not shift under the first click.
  if (sketching() && sketch_.empty()) map_.sketch().setRemark("Your tour: click a city to begin");
}

}  // namespace ks::app
