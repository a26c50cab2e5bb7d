#pragma once

#include <QStringList>
#include <map>
#include <optional>

#include "app/io/attachments.h"
#include "app/workbench.h"

namespace ks::app {

/// One option of how a workbench's input is read, described once for its flag, its word in a lesson and its
/// stored key.
struct InputOption {
  enum class Type { Switch, Count, Text, Texts, File };

  const char* name;  ///< the flag without its dashes
  Type type;
  const char* placeholder;  ///< for its value in the help, such as "CITY"
  const char* help;
  const char* key = nullptr;  ///< in stored files; null if the workbench's codec stores it, or nothing does
  int most = 0;               ///< of a count
  void (*check)(std::string_view text) = nullptr;  ///< throws UsageError; with it, the option needs a file
  bool inRaces = true;
  bool inLessons = true;

  Parameter range() const { return {name, "", "", Parameter::Type::Whole, 1, 1.0 * most, {}, help}; }

  /// Whether it names a file of something to show with the input, which is no part of it.
  bool isOverlay() const { return type == Type::File && key == nullptr; }
};

/// Read a file or pasted text, or generate a sample. The result is a Loaded, also if the load fails.
struct LoadRequest {
  QString path;
  std::string sample;                    ///< without a path; empty for the workbench's default
  const Workbench* workbench = nullptr;  ///< null: the content or the sample's name decides
  std::map<std::string, std::vector<std::string>, std::less<>> options;  ///< a switch has one empty text
  std::optional<QString> pastedText;                                     ///< in place of a file
  Shared readFor;  ///< what the input has to fit, such as a model

  /// Whether the file may also be an attachment, which may be of one of the inputs that are `shown`.
  bool takesAttachments = false;
  Attachments shown;

  bool isSample() const { return path.isEmpty() && !pastedText; }

  bool has(const InputOption& option) const { return options.contains(option.name); }
  std::vector<std::string> texts(const InputOption& option) const;
  std::string text(const InputOption& option) const;  ///< empty if it is not given
  QString file(const InputOption& option) const;
  std::optional<int> count(const InputOption& option) const;

  /// Adds to the option's Texts, or else replaces its value. Throws UsageError for one that it cannot take.
  void set(const InputOption& option, const std::string& text = {});
  void setFile(const InputOption& option, const QString& file);
  void unset(const InputOption& option) { options.erase(option.name); }

  /// `path` and those of the options, as they were given.
  QStringList files() const;
};

struct Loaded {
  const Workbench* workbench = nullptr;  ///< null if the load failed before that was known
  Input input;                           ///< null if the file was only an attachment
  Attachments attachments;
  Messages warnings;
  std::string understood;  ///< one line on how the file was read; empty for a sample
};

/// The files that a load reads, with those that are read along with them.
QStringList inputsOf(const LoadRequest& source);

std::unique_ptr<Job> makeJob(LoadRequest request, JobTools tools);

}  // namespace ks::app
