#include "app/tour/window/tour_files.h"

#include <QFileInfo>

#include "app/shell/file_dialogs.h"
#include "app/shell/notices.h"
#include "app/tour/formats/city_writer.h"
#include "app/tour/options.h"
#include "app/tour/window/tour_controller.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"

namespace ks::app {

TourFiles::TourFiles(const ControllerContext& context, TourController& tours)
    : window_(context.window),

      tours_(tours),

      saveCities_(ui::makeAction(window_, "saveCities", "Save &Cities…", {"Ctrl+S"})),
      exportTour_(ui::makeAction(window_, "exportTour", "&Export Tour…", {"Ctrl+E"})),
      removeBackdrop_(ui::makeAction(window_, "removeBackdrop", "Remove &Backdrop")) {
  connect(saveCities_, &QAction::triggered, this, [this] { saveCities({}); });
  connect(exportTour_, &QAction::triggered, this, &TourFiles::exportTour);
  connect(removeBackdrop_, &QAction::triggered, this, [this] {
    tours_.removeBackdrop();
    enableActions();
  });
}

void TourFiles::addActions(MenuActions& menus) const {
  menus.saving = {saveCities_, exportTour_};
  menus.zooming << removeBackdrop_;
}

void TourFiles::enableActions() {
  exportTour_->setEnabled(tours_.log().snapshot<tour::Snapshot>() != nullptr);
  saveCities_->setEnabled(tours_.hasInput());
  removeBackdrop_->setEnabled(tours_.hasBackdrop());
}

bool TourFiles::attach(const Opening& opening) {
  const Loaded& loaded = opening.loaded;
  if (loaded.input) return false;
  const auto shown = opening.source.shown.get<tour::Problem>();
  const bool outline = loaded.attachments.get<Outline>() != nullptr;
  FilesInUse::of(window_).hold(outline ? kBackdropOption.name : kCompareOption.name, {opening.source.path});
  tours_.addOverlays(loaded.attachments, shown);
  tours_.inputWarnings.insert(tours_.inputWarnings.end(), loaded.warnings.begin(), loaded.warnings.end());
  if (outline && !(shown && shown->isGeographic()))
    tours_.inputWarnings.push_back(
        {"The outline will be drawn behind the next cities that have latitudes and longitudes."});
  return true;
}

void TourFiles::accept(const Opening& opening) {
  FilesInUse::of(window_).hold(kCompareOption.name, {});
  const auto problem = opening.loaded.input.as<tour::Problem>();
  tours_.addOverlays(opening.loaded.attachments, problem);
  tours_.page()->suggestStops(!opening.source.isSample() && !problem->names.empty());
}

Shared TourFiles::unsavedEdits(bool /*inLesson*/) {
  return wouldLoseEdits() ? tours_.editor().problem() : nullptr;
}

bool TourFiles::wouldLoseEdits() const {
  return tours_.editor().unsaved();
}

void TourFiles::saved(const BenchState& state) {
  if (state.request && tours_.shows(state.request.input())) tours_.markSaved();
}

void TourFiles::restored(bool recovered, const Origins& origins) {
  if (recovered && tours_.hasInput() && originOf(origins, tours_.editor().problem()) == nullptr)
    tours_.markSaved(false);
}

void TourFiles::exportTour() {
  std::vector<FileKind> kinds;
  for (const TourFormat& format : tourFormats()) {
    if (format.suits(*tours_.editor().problem())) kinds.push_back({format.title, format.suffix});
  }
  const auto write = [this](const QString& path) {
    tours_.attempt([&] {
      const auto best = tours_.log().snapshot<tour::Snapshot>();
      if (!best) throw Error("there is no tour to export yet");
      app::exportTour(path, *tours_.editor().problem(), best->order);
      announce(window_, "Wrote the tour to " + QFileInfo(path).fileName());
    });
  };
  askForOutput(window_, "Export Tour", Output::Tour, kinds, "best", write, {},
               tourTitles(*tours_.editor().problem()));
}

void TourFiles::saveCities(const Sequel& then) {
  const QString suffix = citySuffix(*tours_.editor().problem());
  askForOutput(window_, "Save Cities", Output::Cities, {{"Cities", suffix}}, "cities",
               [this, then](const QString& path) {
                 if (!tours_.attempt([&] { writeCities(path, *tours_.editor().problem()); })) return;
                 tours_.markSaved();
                 announce(window_, "Saved " + QFileInfo(path).fileName());
                 if (then) then();
               });
}

void TourFiles::protectEdits(const Sequel& then) {
  if (!wouldLoseEdits()) return then();
  const QString question = QString("You have edited the cities of “%1”. Save them first?")
                               .arg(ui::text(tours_.editor().problem()->name));
  askToSave(
      window_, "Unsaved Edits", question, [this, then] { saveCities(then); }, then);
}

}  // namespace ks::app
