#pragma once

#include <QJsonObject>
#include <span>
#include <variant>

#include "app/io/attachments.h"
#include "app/lessons/claim.h"
#include "app/session/load_request.h"
#include "gpu/jobs/messages.h"
#include "gpu/lab/sweep.h"
#include "ui/common/figure.h"

// A lesson as plain values. docs/reference/lessons.md describes the script that they come from.

namespace ks::app {

enum class LessonDevice { Auto, Cpu, Gpu, Recorded };

/// What `load` and `set` have asked for so far.
struct Setup {
  LoadRequest source;  ///< it always has a workbench
  LessonDevice device = LessonDevice::Auto;
  std::string method = "auto";
  Values values;
  Attachments attachments;  ///< such as a bank
  QString attachmentPath;   ///< a file that is to be read for them
  Pace pace;

  const Workbench* workbench() const {
    return source.workbench != nullptr ? source.workbench : workbenches().front();
  }
};

struct Results;

namespace cue {

struct Load {
  Setup setup;
};

struct Set {
  Setup setup;
};

struct Run {
  std::optional<Until> until;
};

struct Race {
  Values values;
  std::vector<std::string> methods;
  const lab::Knob* knob = nullptr;
  std::vector<double> knobValues;
};

/// A run that builds on the results so far.
struct Sequel {
  std::function<Request(const Results&, const DeviceChoice&)> request;
};
struct Pin {};

struct View {
  QJsonObject changes;  ///< as Stage::setView takes them
  QString after;        ///< the kernel from whose first call the timeline's range counts; may be empty
  std::function<QJsonObject(const QJsonObject& view)>
      changesOf;  ///< in place of `changes`, if they depend on the view
};

struct Point {
  QString target;
  Phrase label;
};

struct Say {
  enum class Role { Text, Answer, Note };

  Phrase markdown;
  Role role = Role::Text;
};

struct Picture {
  QString path;
  Phrase caption;
};

/// What the text claims of the facts.
struct Expect {
  Claim claim;
};

struct Figure {
  QString name;
  QString panel;  ///< empty for the page, or the lab if that has the window
  ui::FigureStyle style;
  std::vector<ui::FigureFormat> formats{ui::FigureFormat::Png};
  bool captioned = false;
  Phrase caption;
};

struct Keep {
  QString name;
  Formula formula;
};

}  // namespace cue

/// One command of a step.
struct Cue {
  using What = std::variant<cue::Load, cue::Set, cue::Run, cue::Race, cue::Sequel, cue::Pin, cue::View,
                            cue::Point, cue::Say, cue::Picture, cue::Figure, cue::Keep, cue::Expect>;

  int line = 0;
  What what;
};

struct LessonStep {
  QString heading;
  int line = 0;
  std::vector<Cue> cues;

  /// Whether it has text alone, or a picture of the author's. Such a step gets the page.
  bool needsNoWorkbench() const;
  bool has(cue::Say::Role role) const;
};

struct Mistake {
  int line = 0;
  std::string cause;
};

/// A word of the script that names a file.
struct FileMention {
  int line = 0;
  qsizetype column = 0;  ///< from 0
  qsizetype length = 0;  ///< with its quotes
  QString path;          ///< absolute
};

struct Lesson {
  QString path;
  QString script;  ///< its whole text
  QString title;
  QString summary;
  QStringList recordingPaths;
  std::vector<LessonStep> steps;
  std::vector<FileMention> files;
  std::vector<Mistake> mistakes;  ///< by their lines; a lesson that has any cannot be run

  /// The step that a line belongs to, or the first.
  int stepAt(int line) const;

  /// A line for each, which names the script.
  QString describe(std::span<const Mistake> all) const;

  /// These throw that as an Error.
  [[noreturn]] void fail(std::span<const Mistake> all) const { throw Error(describe(all).toStdString()); }
  [[noreturn]] void fail(int line, const std::string& cause) const { fail(std::array{Mistake{line, cause}}); }
};

}  // namespace ks::app
