#include "app/lessons/handout_run.h"

#include <QBuffer>
#include <QDir>
#include <QEventLoop>
#include <QScopeGuard>
#include <QTextDocumentFragment>
#include <QUuid>

#include "app/cli/interrupt.h"
#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/lessons/film.h"
#include "app/lessons/handout.h"
#include "app/lessons/lesson_runner.h"
#include "ui/teach/lesson_text.h"

namespace ks::app {
namespace {

using PartKind = Handout::Part::Kind;

/// The answers of an earlier version must not stay beside a lesson that now has none.
QStringList handoutNamesOf(const Lesson& lesson, const QString& answersPath) {
  const auto answers = [](const LessonStep& step) { return step.has(cue::Say::Role::Answer); };
  QStringList names{kHandoutHtml, kHandoutPdf};
  if (pathExists(answersPath) || std::ranges::any_of(lesson.steps, answers)) names << kAnswersPdf;
  return names;
}

QString fileNameOf(const cue::Figure& figure, ui::FigureFormat format) {
  return figure.name + '.' + ui::kFigureSuffixes[static_cast<int>(format)];
}

/// Files that are to go into a folder together. Renaming replaces a link, where writing would follow it.
class OutputFolder {
 public:
  explicit OutputFolder(const QString& path) : folder_(path) {
    if (path.isEmpty() || !makeFolder(path)) Reading{path}.fail("cannot make this folder");
    const OutputFile mayBeWritten(stagedPathOf(kHandoutHtml));
  }

  QString pathOf(const QString& name) const { return folder_.filePath(name); }
  void add(const QString& name, const QByteArray& bytes) { files_.emplace_back(name, bytes); }

  void check(const QString& name, const Lesson& lesson) const {
    const QString path = pathOf(name);
    if (isLink(path)) return;
    if (isFolder(path)) Reading{path}.fail("cannot write: this is a folder");
    for (const QString& input : inputsOf(lesson)) refuseOverwrite(input, path);
  }

  QStringList commit() const {
    const auto tidy = qScopeGuard([this] {
      for (const auto& [name, bytes] : files_) removeFile(stagedPathOf(name));
    });
    for (const auto& [name, bytes] : files_) {
      try {
        saveFile(stagedPathOf(name), bytes);
      } catch (const Error& error) {
        throw Error(QString(error.what()).replace(stagedPathOf(name), pathOf(name)).toStdString());
      }
    }
    QStringList paths;
    for (const auto& [name, bytes] : files_) {
      paths << pathOf(name);
      const QString why = replaceFile(paths.back(), stagedPathOf(name));
      if (!why.isEmpty()) Reading{paths.back()}.fail("cannot write: " + why.toStdString());
    }
    return paths;
  }

 private:
  QString stagedPathOf(const QString& name) const { return pathOf(stagingPrefix_ + name); }

  QString stagingPrefix_ = '.' + QUuid::createUuid().toString(QUuid::Id128).left(8) + '-';
  QDir folder_;
  std::vector<std::pair<QString, QByteArray>> files_;
};

class HandoutRun {
 public:
  HandoutRun(Stage& stage, const Lesson& lesson, const QString& outDir, FigureOrder::Cargo cargo)
      : stage_(stage),
        cargo_(cargo),
        lesson_(std::make_shared<const Lesson>(lesson)),
        out_(outDir),
        handout_{lesson.title, lesson.summary} {
    for (const QString& name : handoutNamesOf(lesson, out_.pathOf(kAnswersPdf))) out_.check(name, lesson);
    for (const LessonStep& step : lesson.steps)
      std::ranges::for_each(step.cues, [this](const Cue& each) { checkFigure(each); });
  }

  LessonReport run(const DeviceChoice& device) {
    LessonReport report;
    QEventLoop loop;
    QString failure;
    const auto fail = [&](const QString& why) {
      failure = why;
      loop.quit();
    };
    QObject::connect(&lessonRunner_, &LessonRunner::done, &loop, &QEventLoop::quit);
    QObject::connect(&lessonRunner_, &LessonRunner::failed, &loop, fail);
    QObject::connect(&lessonRunner_, &LessonRunner::interrupted, &loop,
                     [&] { fail(lesson_->path + ": a run was stopped"); });
    QObject::connect(&lessonRunner_, &LessonRunner::warned, &loop, [&report](const std::string& warning) {
      if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(warning);
    });
    onInterrupt(&loop, [&loop] { loop.quit(); });
    lessonRunner_.setDevice(device);
    for (int step = 0; step < std::ssize(lesson_->steps); ++step) {
      const QString heading = lesson_->steps[step].heading.toHtmlEscaped();
      handout_.parts.push_back(
          {PartKind::Heading, QString("<h2><span class=\"number\">%1</span>&nbsp;&nbsp;%2</h2>")
                                  .arg(QString::number(step + 1), heading)});
      taken_ = 0;
      runFrom_ = startOfRunIn(lesson_->steps[step]);
      lessonRunner_.perform(lesson_, step, lessonRunner_.state());
      loop.exec();
      if (interrupted() || lessonRunner_.busy()) throw Cancelled();
      if (!failure.isEmpty()) throw Error(failure.toStdString());
      takeText();
    }
    if (!lessonRunner_.mistakes().empty()) lesson_->fail(lessonRunner_.mistakes());
    shootFilms();
    for (const QString& name : handoutNamesOf(*lesson_, out_.pathOf(kAnswersPdf)))
      out_.add(name,
               name == kHandoutHtml ? handoutHtml(handout_) : handoutPdf(handout_, name == kAnswersPdf));
    report.files = out_.commit();
    for (const auto& [name, fact] : lessonRunner_.state().results.scope.kept) {
      const bool number = fact.unit != Fact::Unit::Text && std::isfinite(fact.value);
      report.facts[name] = QJsonObject{{"text", fact.text().replace(QChar::Nbsp, ' ')},
                                       {"value", number ? QJsonValue(fact.value) : QJsonValue()},
                                       {"extrapolated", fact.extrapolated}};
    }
    return report;
  }

 private:
  void checkFigure(const Cue& cue) const {
    const auto* figure = std::get_if<cue::Figure>(&cue.what);
    if (figure == nullptr) return;
    try {
      for (const ui::FigureFormat format : figure->formats) out_.check(fileNameOf(*figure, format), *lesson_);
    } catch (const Error& error) {
      lesson_->fail(cue.line, error.what());
    }
  }

  /// The seconds on the run's clock from which the step takes it on; none if it has no `run`.
  std::optional<double> startOfRunIn(const LessonStep& step) const {
    bool goesOn = lessonRunner_.state().pausedAt.has_value();
    for (const Cue& each : step.cues) {
      if (std::holds_alternative<cue::Load>(each.what) || std::holds_alternative<cue::Set>(each.what))
        goesOn = false;
      if (!std::holds_alternative<cue::Run>(each.what)) continue;
      const Workspace now = stage_.capture();
      const RunRecordPointer& take = now.bench(now.shown)[Slot::Run];
      return goesOn && take ? take->seconds() : 0;
    }
    return std::nullopt;
  }

  /// Last of all, since a replay would end a run that a later step goes on with.
  void shootFilms() {
    if (scenes_.empty()) return;
    const Workspace end = stage_.capture();
    for (const auto& [part, scene] : scenes_) {
      Film film = shoot(stage_, scene);
      handout_.parts[part].film = film.shows;
      handout_.parts[part].frames = std::move(film.frames);
    }
    stage_.restore(end);
  }

  /// What has been said since the last figure.
  void takeText() {
    using Kind = ui::Passage::Kind;
    const std::vector<ui::Passage>& passages = lessonRunner_.content().passages;
    for (const ui::Passage& passage : std::span(passages).subspan(std::exchange(taken_, passages.size()))) {
      const QStringList pieces = ui::htmlOfMarkdown(passage.markdown);
      if (passage.kind == Kind::Answer)
        handout_.parts.push_back({PartKind::Answer, ui::htmlOfAnswer(passage.markdown)});
      if (passage.kind == Kind::Picture)
        takePicture(passage.picture, pieces.join("").remove("<p>").remove("</p>"));
      for (const QString& html : passage.kind == Kind::Text ? pieces : QStringList())
        handout_.parts.push_back({PartKind::Text, html});
    }
  }

  QString captionHtml(const QString& html) { return QString("<b>Figure %1.</b> ").arg(++figures_) + html; }

  void takePicture(const QImage& picture, const QString& html) {
    QBuffer file;
    picture.save(&file, "png");
    handout_.parts.push_back({PartKind::Figure, captionHtml(html),
                              QTextDocumentFragment::fromHtml(html).toPlainText(), file.data()});
  }

  void takeFigure(const cue::Figure& figure, const QString& caption) {
    takeText();
    const QString origin = stage_.caption();
    FigureOrder order{.panel = figure.panel, .style = figure.style, .cargo = cargo_};
    if (figure.captioned) order.style.caption = origin;
    QString html = captionHtml(caption.toHtmlEscaped());
    if (!figure.captioned) html += " <span class=\"origin\">" + origin.toHtmlEscaped() + "</span>";
    for (const ui::FigureFormat format : figure.formats) {
      const QString name = fileNameOf(figure, format);
      order.format = format;

      const QByteArray bytes = stage_.figure(order);
      if (bytes.isEmpty()) throw Error("the figure is too large to draw");
      out_.add(name, bytes);
      if (format != ui::FigureFormat::Png) continue;
      scenes_[handout_.parts.size()] = {stage_.capture(), figure.panel, figure.style, runFrom_};
      handout_.parts.push_back({PartKind::Figure, html, caption.isEmpty() ? origin : caption, bytes});
    }
  }

  Stage& stage_;
  FigureOrder::Cargo cargo_;
  std::shared_ptr<const Lesson> lesson_;
  OutputFolder out_;
  Handout handout_;
  LessonRunner lessonRunner_{stage_, std::bind_front(&HandoutRun::takeFigure, this)};
  std::map<std::size_t, FilmScene> scenes_;  ///< by their figures' parts
  std::optional<double> runFrom_;
  std::size_t taken_ = 0;  ///< of the step's passages
  int figures_ = 0;
};

}  // namespace

QStringList inputsOf(const Lesson& lesson) {
  QStringList paths{lesson.path};
  for (const FileMention& file : lesson.files) paths << inputsOf(LoadRequest{file.path});
  return paths;
}

QStringList outputsOf(const Lesson& lesson, const QString& outDir) {
  QStringList paths = handoutNamesOf(lesson, QDir(outDir).filePath(kAnswersPdf));
  for (const LessonStep& step : lesson.steps) {
    for (const Cue& cue : step.cues) {
      const auto* figure = std::get_if<cue::Figure>(&cue.what);
      if (figure == nullptr) continue;
      for (const ui::FigureFormat format : figure->formats) paths << fileNameOf(*figure, format);
    }
  }
  for (QString& path : paths) path = QDir(outDir).filePath(path);
  return paths;
}

LessonReport runLesson(Stage& stage, const Lesson& lesson, const QString& outDir, const DeviceChoice& device,
                       FigureOrder::Cargo cargo) {
  return HandoutRun(stage, lesson, outDir, cargo).run(device);
}

}  // namespace ks::app
