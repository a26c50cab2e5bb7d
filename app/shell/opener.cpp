#include "app/shell/opener.h"

#include <QMimeData>
#include <QUrl>

#include "app/io/paths.h"
#include "app/io/wording.h"
#include "app/shell/files_in_use.h"

namespace ks::app {

Opener::Opener(QWidget* window, Runner& loader, const Controllers& controllers)
    : window_(window), loader_(loader), controllers_(controllers) {
  connect(&loader, &Runner::started, this, [this](const Request& request) {
    load_ = {};
    opening_ = {*request.as<LoadRequest>()};
  });
  connect(&loader, &Runner::updated, this, [this](const Update& update) {
    load_.add(update);
    Q_EMIT progressed();
  });
  connect(&loader, &Runner::finished, this, &Opener::finish);
}

void Opener::open(LoadRequest source, const std::optional<Settings>& settings) {
  source.takesAttachments = true;
  for (const auto& controller : controllers_) source.shown.set(controller->input());
  loader_.start(source);
  opening_.settings = settings;
  opening_.ours = true;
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

void Opener::finish(const Outcome& outcome) {
  Opening opening = std::exchange(opening_, {});
  if (const auto result = std::exchange(load_, {}).snapshot<Loaded>()) opening.loaded = *result;
  opening.failure = outcome.failure();
  const Workbench* workbench = opening.loaded.workbench;
  if (outcome.kind == Outcome::Kind::Done && controllers_[workbench].files().attach(opening)) {
    Q_EMIT attached(opening);
    return;
  }

  opening.source.shown = {};  // or whoever keeps the source would keep those inputs in memory
  if (outcome.kind == Outcome::Kind::Done) {
    Controller& controller = controllers_[workbench];
    controller.files().protectEdits([this, &controller, opening] {
      FilesInUse::of(window_).holdInput(opening.loaded.input, opening.source);
      controller.files().accept(opening);
      controller.inputWarnings = opening.loaded.warnings;
      controller.note.clear();
      Q_EMIT loaded(opening);
    });
  } else if (outcome.kind == Outcome::Kind::Failed &&
             (workbench == nullptr || !controllers_[workbench].files().asksAbout(opening))) {
    Buttons buttons;
    for (const auto& controller : controllers_)
      std::ranges::move(controller->files().buttonsFor(opening), std::back_inserter(buttons));
    Q_EMIT failed(inWindowWords(opening.failure), buttons);
  }
}

}  // namespace ks::app
