#include "app/tour/window/tour_files.h"

#include "app/tour/formats/city_writer.h"
#include "app/tour/formats/tour_export.h"
#include "app/shell/file_dialogs.h"
#include "ui/common/format.h"

namespace ks::app {

void TourFiles::exportTour() {
  std::vector<FileKind> kinds;
  for (const TourFormat& format : tourFormats()) {
    if (format.suits(*tours_.editor().problem())) kinds.push_back({format.title, format.suffix});
  }
  askForOutput(window_, "Export Tour", Output::Tour, kinds, "best", [this](const QString& path) {
    attempt_([&] {
      const auto best = tours_.log().snapshot<tour::Snapshot>();
      if (!best) throw Error("there is no tour to export yet");
      app::exportTour(path, *tours_.editor().problem(), best->order);
    });
  });
}

void TourFiles::saveCities(const std::function<void()>& then) {
  const QString suffix = citySuffix(*tours_.editor().problem());
  askForOutput(window_, "Save Cities", Output::Cities, {{"Cities", suffix}}, "cities",
               [this, then](const QString& path) {
                 if (!attempt_([&] { writeCities(path, *tours_.editor().problem()); })) return;
                 tours_.markSaved();
                 if (then) then();
               });
}

void TourFiles::protectEdits(const std::function<void()>& then) {
  if (!tours_.editor().unsaved()) return then();
  const QString question = QString("You have edited the cities of “%1”. Save them first?")
                               .arg(ui::text(tours_.editor().problem()->name));
  askToSave(
      window_, "Unsaved Edits", question, [this, then] { saveCities(then); }, then);
}

}  // namespace ks::app
