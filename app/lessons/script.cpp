#include "app/lessons/script.h"

#include <QRegularExpression>
#include <QScopeGuard>

#include "app/io/paths.h"
#include "app/lessons/facts.h"
#include "app/lessons/vocabulary.h"
#include "app/storage/recording.h"

namespace ks::app {
namespace {

const QStringList kHeaders{"title", "summary", "recording"};
const QStringList kCommands{"step", "load",   "set",    "run",     "race",  "sweep", "pin",
                            "show", "zoom",   "select", "choose",  "point", "say",   "figure",
                            "keep", "answer", "note",   "picture", "expect"};

QStringList allCommands() {
  QStringList names = kHeaders + kCommands;
  for (const Workbench* workbench : workbenches()) names << workbench->vocabulary.commands;
  return names;
}

class Parser {
 public:
  Parser(const QString& script, const QString& path)
      : lesson_{path, script}, folder_(QFileInfo(absolutePath(path)).path()) {}

  Lesson parse() && {
    for (const QString& line : lesson_.script.split('\n')) {
      ++line_;
      try {
        if (line.size() > kLongestLessonLine)
          refuse(QString("a line may have %1 characters").arg(ui::formatCount(kLongestLessonLine)));
        read(line);
      } catch (const UsageError& error) {
        lesson_.mistakes.push_back({line_, error.what()});
        if (!begun_ || std::ssize(lesson_.mistakes) >= kMostLessonMistakes) return std::move(lesson_);
      }
    }
    if (lesson_.steps.empty() && lesson_.mistakes.empty())
      lesson_.mistakes.push_back({lastLine_, "the lesson has no step; begin one with 'step HEADING'"});
    checkSetup();
    if (!lesson_.mistakes.empty()) noteMissingFiles();
    std::ranges::stable_sort(lesson_.mistakes, {}, &Mistake::line);
    return std::move(lesson_);
  }

 private:
  /// A sound script opens without them, and fails only on their lines. A recording may be yet to make.
  void noteMissingFiles() {
    for (const FileMention& file : lesson_.files) {
      if (std::ssize(lesson_.mistakes) < kMostLessonMistakes && !pathExists(file.path) &&
          !lesson_.recordingPaths.contains(file.path))
        lesson_.mistakes.push_back({file.line, file.path.toStdString() + ": there is no such file"});
    }
  }

  void read(const QString& line) {
    const QString trimmed = line.trimmed();
    if (trimmed.isEmpty() || trimmed.startsWith('#')) return;
    lastLine_ = line_;
    if (!begun_) {
      readVersion(trimmed);
      begun_ = true;
      return;
    }
    if (trimmed.startsWith('>')) return say(trimmed.mid(trimmed.startsWith("> ") ? 2 : 1));

    static const QRegularExpression kSpace("[\\s\\x{A0}]");
    const QStringList names = allCommands();
    const QString first = trimmed.section(kSpace, 0, 0);
    if (!names.contains(first, Qt::CaseInsensitive))
      doubt_ = std::max(doubt_, first.toLower().startsWith("lo") ? Doubt::Input : Doubt::Facts);
    const QString& command = names[pickName("command", first, names)];
    const QString rest = trimmed.mid(first.size()).trimmed();
    if (kHeaders.contains(command) && !lesson_.steps.empty())
      refuse(cite(command) + " belongs before the first step");
    if (command == "say") return say(rest);
    if (command == "answer" || command == "note")
      return say(trimmed.mid(first.size() + 1),
                 command == "note" ? cue::Say::Role::Note : cue::Say::Role::Answer);
    fence_.clear();
    if (command == "title" || command == "summary" || command == "step") return readHeading(command, rest);
    if (command == "keep") return keep(rest.section('#', 0, 0));
    if (command == "expect") return expect(rest.section('#', 0, 0));

    Words words(line);
    words.take("a command");
    command == "recording" ? readRecording(words) : readCommand(command, words);
    words.end();
    for (FileMention file : words.files()) {
      file.line = line_;
      lesson_.files.push_back(std::move(file));
    }
  }

  static void readVersion(const QString& line) {
    const QString plain = line.section('#', 0, 0).simplified().toLower();
    const QString wanted = QString("%1 %2").arg(kLessonMark).arg(kLessonVersion);
    if (plain == wanted) return;
    if (const int version = plain.section(' ', 2).toInt();
        plain.startsWith(kLessonMark) && version > kLessonVersion)
      refuse(QString("this lesson is of version %1, and needs a newer Kernelscope").arg(version));
    refuse(QString("a lesson must begin with '%1'").arg(wanted));
  }

  void readHeading(const QString& command, const QString& text) {
    if (text.isEmpty()) refuse(cite(command) + " needs its text");
    if (command == "summary") {
      lesson_.summary += (lesson_.summary.isEmpty() ? "" : " ") + text.simplified();
    } else if (command == "title") {
      if (!lesson_.title.isEmpty()) refuse("the lesson has a title already");
      lesson_.title = text.simplified();
    } else {
      if (std::ssize(lesson_.steps) == kMostLessonSteps)
        refuse(QString("a lesson may have %1 steps").arg(kMostLessonSteps));
      checkSetup();
      lesson_.steps.push_back({text.simplified(), line_});
      if (lesson_.title.isEmpty() && lesson_.steps.size() == 1)
        refuse("the lesson needs a 'title' before its first step");
    }
  }

  void readRecording(Words& words) {
    if (words.quoted() || words.peek().contains('.') || words.peek().contains('/')) {
      lesson_.recordingPaths << words.file(folder_);
    } else {
      lesson_.recordingPaths << builtInRecordingPath(
          kBuiltInRecordings[words.pick("recording", kBuiltInRecordings)]);
    }
  }

  void readCommand(const QString& command, Words& words) {
    if (lesson_.steps.empty()) refuse(cite(command) + " must be in a step; begin one with 'step HEADING'");
    if (command == "picture") return picture(words);
    if (command == "load") {
      doubt_ = Doubt::Input;
      script::load(words, folder_, setup_);
      doubt_ = Doubt::None;
      scope_ = {.workbench = setup_.workbench(), .kept = std::move(scope_.kept)};
      return add(cue::Load{setup_});
    }
    if (doubt_ == Doubt::Input) {
      while (!words.done()) words.take("a word");
      return;
    }
    if (command == "set") return set(words);
    if (scope_.workbench == nullptr) refuse(cite(command) + " needs a 'load' before it");
    if (!kCommands.contains(command)) return readOwn(command, words);
    checkSetup();
    if (command == "point") return point(words);
    if (command == "figure") return figure(script::figure(words));
    if (command == "show") return add(script::show(words, scope_.workbench));
    if (command == "zoom") return add(script::zoom(words, scope_.workbench));
    if (command == "select") return add(script::select(words, scope_.workbench));
    command == "choose" ? add(script::choose(words)) : readRun(command, words);
  }

  void readOwn(const QString& command, Words& words) {
    const auto knows = [&command](const Workbench* each) {
      return each->vocabulary.commands.contains(command);
    };
    if (!knows(scope_.workbench))
      refuse(QString("%1 is for the workbench %2")
                 .arg(cite(command), cite((*std::ranges::find_if(workbenches(), knows))->title)));
    Cue::What what = scope_.workbench->vocabulary.command(command, words, setup_, scope_);
    if (std::holds_alternative<cue::Set>(what)) return addSetup(false);
    checkSetup();
    add(std::move(what));
  }

  void set(Words& words) {
    if (scope_.workbench == nullptr && words.peek().toLower() != "device")
      refuse("'set' needs a 'load' before it");
    const QString file = setup_.attachmentPath;
    script::set(words, folder_, setup_);
    if (scope_.workbench != nullptr) addSetup(file != setup_.attachmentPath);
  }

  /// The window is shown a row of settings at once. A file keeps its own line, to be blamed by.
  void addSetup(bool namesFile) {
    if (unfinishedLine_ == 0 && !setup_.workbench()->vocabulary.unfinished(setup_).empty())
      unfinishedLine_ = line_;
    std::vector<Cue>& cues = lesson_.steps.back().cues;
    if (!cues.empty() && !namesFile) {
      if (auto* load = std::get_if<cue::Load>(&cues.back().what)) return void(load->setup = setup_);
      if (auto* earlier = std::get_if<cue::Set>(&cues.back().what)) return void(earlier->setup = setup_);
    }
    add(cue::Set{setup_});
  }

  void checkSetup() {
    const int line = std::exchange(unfinishedLine_, 0);
    if (const std::string why = setup_.workbench()->vocabulary.unfinished(setup_); line > 0 && !why.empty())
      lesson_.mistakes.push_back({line, why});
  }

  void readRun(const QString& command, Words& words) {
    if (command == "run") {
      scope_.ran = true;
      return add(script::run(words, setup_));
    }
    if (command == "pin") {
      if (!scope_.ran) refuse("'pin' needs a 'run' since the last 'load'");
      return add(cue::Pin{});
    }
    const Doubt before = std::exchange(doubt_, Doubt::Facts);
    const cue::Race race = script::race(words, setup_, command == "sweep");
    doubt_ = before;
    race.knob != nullptr ? void(scope_.swept = race.knob) : void(scope_.raced = true);
    add(race);
  }

  void say(const QString& text, cue::Say::Role role = cue::Say::Role::Text) {
    if (lesson_.steps.empty()) refuse("text must be in a step; begin one with 'step HEADING'");
    checkSetup();
    const QString mark = text.trimmed().left(3);
    const bool fenced = !fence_.isEmpty();
    if (fenced ? mark == fence_ : mark == "```" || mark == "~~~") fence_ = fenced ? "" : mark;
    if (fenced || !fence_.isEmpty()) return add(cue::Say{{Phrase::Kind::Markdown, {text}}, role});
    add(cue::Say{checked(Phrase::parse(text, Phrase::Kind::Markdown)), role});
  }

  void picture(Words& words) {
    cue::Picture picture{words.file(folder_)};
    if (!words.done()) picture.caption = checked(Phrase::parse(words.take("a caption"), Phrase::Kind::Plain));
    if (++pictures_ > kMostLessonFigures)
      refuse(QString("a lesson may have %1 pictures").arg(kMostLessonFigures));
    add(picture);
  }

  void expect(const QString& text) {
    if (lesson_.steps.empty()) refuse("'expect' must be in a step; begin one with 'step HEADING'");
    checkSetup();
    const Claim claim = Claim::parse(text);
    claim.refutation(standIn());
    add(cue::Expect{claim});
  }

  void point(Words& words) {
    cue::Point point{words.take("a panel's name")};
    if (!words.done()) point.label = checked(Phrase::parse(words.take("a label"), Phrase::Kind::Plain));
    add(point);
  }

  void figure(const cue::Figure& figure) {
    if (std::ssize(figures_) == kMostLessonFigures)
      refuse(QString("a lesson may have %1 figures").arg(kMostLessonFigures));
    if (const auto [earlier, isNew] = figures_.emplace(figure.name.toLower(), line_); !isNew)
      refuse(QString("line %1 has a figure named %2 already").arg(earlier->second).arg(cite(figure.name)));
    checked(figure.caption);
    add(figure);
  }

  void keep(const QString& text) {
    static const QRegularExpression kForm(R"(^([a-z][a-z0-9_-]*)\s*=\s*\{?([^{}]+)\}?$)");
    const QRegularExpressionMatch match = kForm.match(text.simplified().toLower());
    if (!match.hasMatch()) refuse("write 'keep NAME = FACT', with a name of letters, digits and hyphens");
    if (lesson_.steps.empty()) refuse("'keep' must be in a step; begin one with 'step HEADING'");
    checkSetup();
    const QString name = match.captured(1);
    if (Formula::reserves(name) || isFactName(name))
      refuse(cite(name) + " has a meaning already; keep the fact under another name");
    const auto known = qScopeGuard([&] { scope_.kept.try_emplace(name, Fact{Fact::Unit::Number, 1}); });
    const cue::Keep keep{name, Formula::parse(match.captured(2))};
    keep.formula.evaluate(standIn());
    add(keep);
  }

  /// Checks a fact's words, and answers with any number.
  Formula::Lookup standIn() const {
    return [this](const QStringList& words) {
      if (doubt_ == Doubt::None) findFact(words, scope_);
      return Fact{Fact::Unit::Number, 1};
    };
  }

  Phrase checked(const Phrase& phrase) const {
    phrase.fill(standIn());
    return phrase;
  }

  void add(Cue::What what) { lesson_.steps.back().cues.push_back({line_, std::move(what)}); }

  /// What a faulty line has left unknown until the next `load`, so that it is reported only once.
  enum class Doubt { None, Facts, Input };

  Lesson lesson_;
  Doubt doubt_ = Doubt::None;
  int pictures_ = 0;
  QDir folder_;
  Setup setup_;
  FactScope scope_;
  std::map<QString, int> figures_;
  QString fence_;  ///< the mark that will end the block of code in hand
  int line_ = 0;
  int lastLine_ = 1;  ///< that was not empty
  int unfinishedLine_ = 0;
  bool begun_ = false;
};

}  // namespace

Lesson examineLesson(const QString& script, const QString& path) {
  return Parser(script, path).parse();
}

Lesson parseLesson(const QString& script, const QString& path) {
  Lesson lesson = examineLesson(script, path);
  if (!lesson.mistakes.empty()) lesson.fail(lesson.mistakes);
  return lesson;
}

}  // namespace ks::app
