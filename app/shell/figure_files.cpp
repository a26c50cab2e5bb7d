#include "app/shell/figure_files.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QProgressBar>
#include <QProgressDialog>

#include "app/shell/file_dialogs.h"

namespace ks::app {
namespace {

using Choice = ui::FigureDialog::Choice;
using Purpose = ui::FigureDialog::Purpose;

std::optional<ui::FigureFormat> formatNamed(const QString& suffix) {
  const auto* const found = std::ranges::find(ui::kFigureSuffixes, suffix.toLower());
  if (found == ui::kFigureSuffixes.end()) return std::nullopt;
  return static_cast<ui::FigureFormat>(found - ui::kFigureSuffixes.begin());
}

}  // namespace

ui::FigureFormat figureFormatOf(const QString& path) {
  if (const auto format = formatNamed(QFileInfo(path).suffix())) return *format;
  throw UsageError(path.toStdString() + ": a figure's name must end in .png, .svg or .pdf");
}

FigureFiles::FigureFiles(QWidget* window, WindowStage& stage) : window_(window), stage_(stage) {
  const ui::FigurePreset& preset = ui::kFigurePresets.front();
  last_ = {.style = {preset.size, preset.scale},
           .format = ui::FigureFormat::Png,
           .preset = preset.name,
           .captioned = true,
           .withSettings = true,
           .animationFormat = Animation::hasFfmpeg() ? "mp4" : "frames",
           .seconds = Animation::Order().seconds,
           .framesPerSecond = Animation::Order().framesPerSecond};
}

QJsonObject FigureFiles::choices() const {
  return {{"preset", last_.preset},
          {"width", last_.style.size.width()},
          {"height", last_.style.size.height()},
          {"scale", last_.style.scale},
          {"format", ui::kFigureSuffixes[static_cast<int>(last_.format)]},
          {"caption", last_.captioned},
          {"workspace", last_.withSettings}};
}

void FigureFiles::setChoices(const QJsonObject& choices) {
  if (choices.isEmpty()) return;
  const auto side = [&choices](const char* key) {
    return std::clamp(choices[key].toInt(), 64, ui::kMostFigurePixels);
  };
  last_.preset = choices["preset"].toString();
  last_.style = {{side("width"), side("height")}, std::clamp(choices["scale"].toDouble(1), 0.25, 16.0)};
  last_.format = formatNamed(choices["format"].toString()).value_or(last_.format);
  last_.captioned = choices["caption"].toBool(true);
  last_.withSettings = choices["workspace"].toBool(true);
}

/// The last panel if it is still in sight, else the largest.
Choice FigureFiles::suggestion() {
  Choice choice = last_;
  choice.withData = false;  // it is asked for each time
  choice.style.caption = stage_.caption();
  const std::vector<Panel> panels = stage_.panels();
  if (std::ranges::count(panels, choice.panel, &Panel::name) > 0) return choice;
  choice.panel = std::ranges::max(panels, {}, [](const Panel& panel) {
                   const bool whole = panel.name == "window" || panel.name == "page";
                   return whole ? 0 : panel.widget->width() * panel.widget->height();
                 }).name;
  return choice;
}

QImage FigureFiles::draw(const Choice& choice) {
  return stage_.draw(choice.panel, choice.style);
}

void FigureFiles::ask(Purpose purpose) {
  if (!animation_.isNull()) return;
  std::vector<std::pair<QString, QString>> panels;
  for (const Panel& panel : stage_.panels()) panels.emplace_back(panel.name, panel.title);
  const auto preview = [this](const Choice& choice) {
    QImage picture;
    attempt([&] { picture = draw(choice); });
    return picture;
  };
  auto* dialog =
      new ui::FigureDialog(window_, purpose, panels, suggestion(), Animation::hasFfmpeg(), preview);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &ui::FigureDialog::copyWanted, this, [this, dialog] { copy(last_ = dialog->choice()); });
  connect(dialog, &QDialog::accepted, this, [this, dialog, purpose] {
    last_ = dialog->choice();
    if (purpose == Purpose::Figure) {
      const QString suffix = ui::kFigureSuffixes[static_cast<int>(last_.format)];
      askForOutput(window_, "Save Figure", Output::Figure, {{suffix.toUpper() + " figure", "." + suffix}},
                   last_.panel, [this](const QString& path) { attempt([&] { save(path); }); });
      return;
    }
    const QString& format = last_.animationFormat;
    const FileKind kind =
        format == "frames" ? FileKind{"New folder of frames", ""} : FileKind{format.toUpper(), "." + format};
    askForOutput(window_, "Save Animation", Output::Film, {kind}, last_.panel,
                 [this](const QString& path) { attempt([&] { animate(path); }); });
  });
  dialog->open();
}

void FigureFiles::copy() {
  Choice choice = suggestion();
  if (!choice.captioned) choice.style.caption.clear();
  copy(choice);
}

void FigureFiles::copy(const Choice& choice) {
  attempt([&] {
    QGuiApplication::clipboard()->setImage(draw(choice));
    Q_EMIT told("Figure copied");
  });
}

void FigureFiles::save(const QString& path) {
  const ui::FigureFormat format = figureFormatOf(path);
  using Cargo = FigureOrder::Cargo;
  const Cargo cargo = !last_.withSettings ? Cargo::Nothing : (last_.withData ? Cargo::Data : Cargo::Settings);
  saveFile(path, stage_.figure({last_.panel, format, last_.style, cargo}));
  Q_EMIT told("Saved " + QFileInfo(path).fileName());
}

void FigureFiles::animate(const QString& path) {
  constexpr int kSteps = 1000;
  auto animation = std::make_unique<Animation>(
      stage_, Animation::Order{path, last_.panel, last_.seconds, last_.framesPerSecond});
  animation->start(last_.style);
  animation->setParent(this);
  animation_ = animation.release();

  auto* progress = new QProgressDialog("Drawing the frames…", "Cancel", 0, kSteps, window_);
  progress->setObjectName("animationProgress");
  progress->setWindowTitle("Save Animation");
  connect(progress, &QProgressDialog::canceled, animation_, &Animation::cancel);
  // The bar is set directly, since a modal QProgressDialog would run the event loop in setValue.
  connect(
      animation_, &Animation::progressed, progress,
      [bar = progress->findChild<QProgressBar*>()](double share) { bar->setValue(qRound(kSteps * share)); });
  connect(animation_, &Animation::ended, this, [this, progress, path](const QString& failure) {
    if (!failure.isEmpty()) Q_EMIT failed(failure);
    if (animation_->written()) Q_EMIT told("Saved " + QFileInfo(path).fileName());
    progress->deleteLater();
    animation_->deleteLater();
  });
  progress->QDialog::open();
}

void FigureFiles::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    Q_EMIT failed(error.what());
  }
}

}  // namespace ks::app
