#include "app/shell/opener.h"

#include <QMimeData>
#include <QUrl>

#include "app/cli/collisions.h"
#include "app/io/paths.h"
#include "app/tour/window/column_dialog.h"
#include "app/shell/files_in_use.h"
#include "app/shell/window_words.h"

namespace ks::app {

Opener::Opener(QWidget* window, Runner& loader, TourController& tours, TourFiles& files)
    : window_(window), loader_(loader), tours_(tours), files_(files) {
  connect(&loader, &Runner::started, this, [this](const Request& request) {
    load_ = {};
    const auto* source = std::get_if<LoadRequest>(&request);
    source_ = source != nullptr ? *source : LoadRequest();
    source_.shown.reset();
  });
  connect(&loader, &Runner::updated, this, [this](const Update& update) {
    load_.add(update);
    Q_EMIT progressed();
  });
  connect(&loader, &Runner::finished, this, &Opener::finish);
}

void Opener::open(LoadRequest source, const std::optional<Settings>& settings) {
  source.takesOverlays = true;
  source.shown = tours_.editor().problem();
  const RunId id = loader_.start(source);
  opening_ = {id, std::move(source), settings};
}

std::optional<LoadRequest> Opener::sourceIn(const QMimeData* data) {
  if (data == nullptr) return std::nullopt;
  const QList<QUrl> urls = data->urls();
  if (!urls.isEmpty() && urls.front().isLocalFile()) {
    const QString bytes =
        pathFromBytes(QByteArray::fromPercentEncoding(urls.front().path(QUrl::FullyEncoded).toLatin1()));
    return LoadRequest{bytes.isValidUtf16() ? urls.front().toLocalFile() : bytes};
  }
  if (urls.isEmpty() && data->hasText()) return LoadRequest{.pastedText = data->text()};
  return std::nullopt;
}

void Opener::chooseColumns() {
  if (table_) ask(*table_);
}

void Opener::ask(const Opening& opening) {
  askForColumns(window_, *opening.preview,
                [this, source = opening.source, settings = opening.settings](const ColumnChoice& choice) {
                  LoadRequest again = source;
                  again.columns = choice;
                  open(again, settings);
                });
}

void Opener::finish(const Outcome& outcome) {
  const RunLog load = std::exchange(load_, {});
  const bool ours = outcome.id == opening_.id;
  Opening opening = ours ? std::exchange(opening_, {}) : Opening();
  const ProblemPointer shown = std::exchange(opening.source.shown, nullptr);
  opening.preview = load.findings.table;

  if (outcome.kind == Outcome::Kind::Failed) {
    const bool doubt = ours && opening.preview && !opening.preview->doubt.empty();
    if (!doubt) Q_EMIT failed(inWindowWords(outcome.message), load.findings);
    if (doubt || (opening.preview && opening.source.columns))
      ask(opening);  // the user may have picked wrongly
  }
  if (outcome.kind != Outcome::Kind::Done) return;

  using Use = FilesInUse::Use;
  FilesInUse& inUse = FilesInUse::of(window_);
  const auto* input = std::get_if<Input>(&load.picture);
  if (load.findings.bank) {
    inUse.hold(Use::Bank, {source_.path});
    Q_EMIT bankOpened(*load.findings.bank, load.warnings);
  } else if (load.findings.model) {
    inUse.hold(Use::Vectors, inputsOf(source_));
    Q_EMIT modelOpened(load.findings.model, load.warnings);
  } else if (input == nullptr) {
    std::vector<std::string> warnings = load.warnings;
    if (load.findings.outline && !(shown && shown->isGeographic()))
      warnings.emplace_back(
          "The outline will be drawn behind the next cities that have latitudes and longitudes.");
    inUse.hold(load.findings.outline ? Use::Backdrop : Use::Rival, {source_.path});
    tours_.addOverlays(load.findings, shown);
    Q_EMIT overlaid(warnings);
  } else if (workbenchOf(*input) != Workbench::Tour) {
    inUse.holdInput(*input, source_);
    Q_EMIT loaded(*input, load.warnings, ours, opening.settings);
  } else {
    files_.protectEdits([this, ours, opening, load, cities = *input, source = source_] {
      FilesInUse::of(window_).holdInput(cities, source);
      table_.reset();
      if (ours && opening.preview) table_ = {.source = opening.source, .preview = opening.preview};
      tours_.addOverlays(load.findings, std::get<ProblemPointer>(cities));
      Q_EMIT loaded(cities, load.warnings, ours, opening.settings);
    });
  }
}

}  // namespace ks::app
