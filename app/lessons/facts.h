#pragma once

#include <map>

#include "app/lessons/lesson.h"
#include "app/session/run_log.h"
#include "app/session/run_rules.h"

namespace ks::app {

/// What a lesson keeps of one run.
struct LessonLog : RunLog {
  lab::MemoryReading peak;
  std::map<std::string, double, std::less<>> firstCallMs;  ///< of each kernel whose single timings are known
  bool recorded = false;

  /// As `add`, and keeps the above too.
  void follow(const Update& update);
};

/// What a lesson has done to the input that is loaded, as far as its script tells.
struct FactScope {
  const Workbench* workbench = nullptr;
  bool ran = false;
  bool raced = false;
  bool laddered = false;
  const lab::Knob* swept = nullptr;
  std::map<QString, Fact> kept;
};

/// And what came of it.
struct Results {
  FactScope scope;
  Setup setup;
  Input input;
  LessonLog run;
  std::shared_ptr<const lab::Race> race;
  std::shared_ptr<const lab::Sweep> sweep;
  Shared ladder;

  void note(const LessonLog& log, Slot slot);

  Formula::Lookup lookup() const;
};

/// Throws UsageError if the results lack the fact.
using FactReader = std::function<Fact(const Results&)>;

/// Throws UsageError for words that name no fact, or none that there can be in this scope.
FactReader findFact(const QStringList& words, const FactScope& scope);

/// Whether any workbench has a fact that begins with this word.
bool isFactName(const QString& word);

/// A kernel's name as a lesson writes it.
QString hyphenated(const QString& name);

}  // namespace ks::app
