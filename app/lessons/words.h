#pragma once

#include <QDir>

#include "app/lessons/lesson.h"
#include "ui/common/format.h"

namespace ks::app {

/// The words of one command. All that can go wrong throws UsageError, and `what` is then the thing that was
/// wanted, as in "a file's name".
class Words {
 public:
  explicit Words(const QString& line);

  bool done() const { return next_ == words_.size(); }
  bool quoted() const { return !done() && words_[next_].quoted; }
  QString peek() const { return done() ? QString() : words_[next_].text; }

  QString take(const QString& what);
  bool accept(const char* keyword);
  void expect(const char* keyword);
  double number(const Parameter& parameter);
  QStringList list(const QString& what);
  void end() const;

  /// The position of the next word among `names`; here `kind` is a bare noun.
  int pick(const QString& kind, const QStringList& names);

  /// An absolute path, found from `folder`.
  QString file(const QDir& folder);
  const std::vector<FileMention>& files() const { return files_; }

 private:
  struct Word {
    QString text;
    qsizetype column = 0;
    qsizetype length = 0;
    bool quoted = false;
  };

  std::vector<Word> words_;
  std::size_t next_ = 0;
  std::vector<FileMention> files_;
};

[[noreturn]] void refuse(const QString& cause);

/// In single quotes, and shortened.
QString cite(const QString& word);

/// The position of `word` among `names`, in any letter case. Otherwise it suggests the nearest, or lists all.
int pickName(const QString& kind, const QString& word, const QStringList& names);

double numberOf(const Parameter& parameter, QString word);

/// As a script must have it, to read it back as one word.
QString asWord(const QString& text);

using ui::namesIn;

}  // namespace ks::app
