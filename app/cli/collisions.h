#pragma once

#include "app/cli/invocation.h"
#include "app/io/output_kind.h"

namespace ks::app {

/// Who reads or writes which file. A batch may have thousands, so they are looked up by name. A claim that
/// would cost a file throws UsageError.
class FileClaims {
 public:
  explicit FileClaims(bool force) : force_(force) {}

  void read(const QString& path);

  /// For a file of a handout. Its writer checks it against the inputs, and replaces a link in its place.
  void reserve(const QString& path);

  /// An empty path claims nothing.
  void write(const QString& path, const QString& owner, Output kind, const NextTitles& next = "");

  /// For files beside `path` whose names are not known yet, such as `example`. They begin with its stem, and
  /// `belongs` tells them by the two paths. Call it last.
  void writeSet(const QString& path, const QString& example, const QString& owner, Output kind,
                bool (*belongs)(const QString& path, const QString& name));

 private:
  void protect(const QString& path, Output kind, const NextTitles& next = "") const;

  bool force_;
  QStringList folders_;
  std::map<QString, QStringList> listings_;
  std::map<QString, QString> owners_;
  std::map<QString, QString> setOwners_;
};

/// Throws UsageError if an output of the command would replace one of its inputs, another of its outputs, or
/// without --force a file of another kind. A document or a lesson names more files once it has been read:
/// `moreInputs`, and `lessonOutputs`.
void refuseCollisions(const Invocation& call, const QStringList& moreInputs = {},
                      const QStringList& lessonOutputs = {});

}  // namespace ks::app
