#pragma once

#include <QDir>

#include "app/lessons/fact_tables.h"
#include "app/session/load_request.h"

namespace ks::app {

/// A workbench's own words in a lesson. Its parameters and its reader's options need none here. What parses
/// reads the words after its own, and throws UsageError.
class Vocabulary {
 public:
  Vocabulary() = default;
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;
  virtual ~Vocabulary() = default;

  QStringList settings;             ///< what `set` takes besides the parameters
  QStringList commands;             ///< its own
  std::vector<Until::Kind> places;  ///< that `run until` takes
  QJsonObject usualView;  ///< what a lesson begins with, for those keys of Stage::view that are there

  // Facts of one word, and of several.
  facts::FactTable<Results> ofInput;
  facts::FactTable<Results> ofRun;
  std::vector<facts::Family> families;

  // For a step that is made from the window.
  const char* sentenceOnInput = "";
  const char* sentenceOnRun = "";
  const char* mainPanel = "";  ///< what its figure shows, if that is in sight

  virtual void load(Setup& /*setup*/) const {}
  virtual void set(const QString& /*name*/, Words& /*words*/, const QDir& /*folder*/,
                   Setup& /*setup*/) const {}

  /// After each `set`: drops the values that the new one rules out.
  virtual void follow(const QString& /*name*/, Setup& /*setup*/) const {}

  /// Why more lines have to follow before the settings can be used; empty if none do.
  virtual std::string unfinished(const Setup& /*setup*/) const { return {}; }

  /// Takes what has been read from the setup's `attachmentPath`.
  virtual void attach(const Loaded& /*loaded*/, Setup& /*setup*/) const {}

  /// Before a run.
  virtual void validate(const Setup& /*setup*/) const {}

  /// What its author should know of a run that has ended; empty if nothing.
  virtual std::string warningOn(const Results& /*results*/) const { return {}; }

  /// One of `commands`. It gives a cue::Set if it changes the setup.
  virtual Cue::What command(const QString& name, Words& words, Setup& setup, FactScope& scope) const;
  virtual cue::View zoom(Words& words) const;
  virtual cue::View select(Words& words) const;

  /// The workbench's run of `input`, as the window would ask for it with that view in sight.
  virtual Request request(const Setup& setup, const Input& input, const Settings& chosen,
                          const QString& view) const = 0;

  /// The unit of a rung's quality in a race.
  virtual Fact qualityOf(const Results& /*results*/, double value) const {
    return {Fact::Unit::Percent, value};
  }

  // The window's state as lines of a script. Files that it takes go into `spareFolder`.
  virtual QString lineOfEditedInput(const Input& input, const QString& spareFolder) const;
  virtual QStringList linesOfSettings(const Request& /*request*/, const QString& /*spareFolder*/) const {
    return {};
  }
  virtual QString lineOfUnfinishedRun(const RunLog& /*log*/) const { return "run"; }
  virtual QStringList linesOfView(const QJsonObject& /*view*/, const Input& /*input*/, bool /*ran*/) const {
    return {};
  }
  virtual QString headingOf(const QString& view) const { return view; }
};

}  // namespace ks::app
