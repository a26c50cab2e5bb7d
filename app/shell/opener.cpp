#include "app/shell/opener.h"

#include <QMimeData>
#include <QUrl>

#include "app/io/paths.h"
#include "app/io/table_preview.h"
#include "app/io/wording.h"
#include "app/session/table_options.h"
#include "app/shell/files_in_use.h"
#include "app/shell/table_dialog.h"
#include "ui/common/format.h"

namespace ks::app {

Opener::Opener(QWidget* window, Session& session, const Controllers& controllers)
    : window_(window), loader_(session.loader), ledger_(session.ledger), controllers_(controllers) {
  connect(&loader_, &Runner::started, this, [this](const Request& request) {
    load_ = {};
    opening_ = {*request.as<LoadRequest>()};
  });
  connect(&loader_, &Runner::updated, this, [this](const Update& update) {
    load_.add(update);
    Q_EMIT progressed();
  });
  connect(&loader_, &Runner::finished, this, &Opener::finish);
}

void Opener::open(LoadRequest source, const std::optional<Settings>& settings) {
  source.takesAttachments = true;
  for (const auto& controller : controllers_) source.shown.set(controller->input());
  loader_.start(source);
  opening_.settings = settings;
  opening_.ours = true;
}

void Opener::review(const LoadRequest& source, const std::optional<Settings>& settings) {
  askHowToRead(window_, ledger_, source, [this, source, settings](const LoadRequest& again) {
    open(again, again.workbench == source.workbench ? settings : std::nullopt);
  });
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
  const auto preview = opening.loaded.attachments.get<TablePreview>();
  LoadRequest again = opening.source;
  again.workbench = workbench;
  again.shown = {};  // or whoever keeps the source would keep those inputs in memory
  if (outcome.kind != Outcome::Kind::Cancelled && opening.ours && preview && !preview->doubt.empty())
    return review(again, opening.settings);
  const auto isOption = [&again](const Remedy& remedy) {
    return remedy.setting == kSheetOption.name || optionFor(again, remedy) != nullptr;
  };
  const bool reviewable =
      preview || std::ranges::any_of(opening.loaded.warnings, [&](const Message& warning) {
        return std::ranges::any_of(warning.remedies, isOption);
      });
  const Controller::FileReading reading{ui::text(opening.loaded.understood),
                                        reviewable ? std::optional(again) : std::nullopt,
                                        !opening.loaded.input};
  if (outcome.kind == Outcome::Kind::Done && controllers_[workbench].files().attach(opening)) {
    if (preview) controllers_[workbench].reading = reading;
    Q_EMIT attached(opening);
    return;
  }

  opening.source.shown = {};
  if (outcome.kind == Outcome::Kind::Done) {
    Controller& controller = controllers_[workbench];
    controller.files().protectEdits([this, &controller, opening, reading] {
      FilesInUse::of(window_).holdInput(opening.loaded.input, opening.source);
      controller.files().accept(opening);
      controller.inputWarnings = opening.loaded.warnings;
      controller.note.clear();
      if (!opening.source.isSample() || !controller.reading.ofAttachment) controller.reading = reading;
      Q_EMIT loaded(opening);
    });
  } else if (outcome.kind == Outcome::Kind::Failed) {
    Buttons buttons;
    if (preview)
      buttons.push_back(
          {kCheckTheReading, [this, again, settings = opening.settings] { review(again, settings); }});
    for (const auto& controller : controllers_)
      std::ranges::move(controller->files().buttonsFor(opening), std::back_inserter(buttons));
    Q_EMIT failed(inWindowWords(opening.failure), buttons);
  }
}

}  // namespace ks::app
