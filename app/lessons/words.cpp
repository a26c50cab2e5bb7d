#include "app/lessons/words.h"

#include <numeric>

#include "app/io/paths.h"
#include "app/io/text.h"

namespace ks::app {
namespace {

// Word processors curl the quotes that one types.
constexpr QChar kOpening = u'“';
constexpr QChar kClosing = u'”';

/// How many letters must be added, dropped or changed.
qsizetype distanceOf(const QString& one, const QString& other) {
  std::vector<qsizetype> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const QChar letter : one) {
    qsizetype diagonal = row[0]++;
    for (qsizetype at = 1; at <= other.size(); ++at) {
      const qsizetype changed = diagonal + (letter == other[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({changed, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

Words::Words(const QString& line) {
  for (qsizetype at = 0; at < line.size();) {
    if (line[at].isSpace()) {
      ++at;
      continue;
    }
    if (line[at] == '#') break;
    Word word{.column = at, .quoted = line[at] == '"' || line[at] == kOpening};
    if (word.quoted) {
      const QChar closing = line[at] == '"' ? QChar('"') : kClosing;
      for (++at;; ++at) {
        if (at == line.size()) refuse("a quote is not closed");
        if (line[at] == closing) {
          ++at;  // a doubled quote stands for one
          if (at == line.size() || line[at] != closing) break;
        }
        word.text += line[at];
      }
    } else {
      for (; at < line.size() && !line[at].isSpace(); ++at) word.text += line[at];
    }
    word.length = at - word.column;
    words_.push_back(std::move(word));
  }
}

QString Words::take(const QString& what) {
  if (done()) refuse(QString("%1 is missing at the end of the line").arg(what));
  if (peek().isEmpty()) refuse(what + " is empty");
  return words_[next_++].text;
}

bool Words::accept(const char* keyword) {
  if (quoted() || peek().compare(keyword, Qt::CaseInsensitive) != 0) return false;
  ++next_;
  return true;
}

void Words::expect(const char* keyword) {
  if (!accept(keyword)) refuse(QString("expected '%1', not %2").arg(keyword, cite(take(cite(keyword)))));
}

double Words::number(const Parameter& parameter) {
  return numberOf(parameter, take("a number for " + ui::text(parameter.name)));
}

QStringList Words::list(const QString& what) {
  QString joined = take(what);
  while (joined.endsWith(',') && !done()) joined += take(what);
  const QStringList items = joined.split(',', Qt::SkipEmptyParts);
  if (items.isEmpty()) refuse(what + " is empty");
  return items;
}

void Words::end() const {
  if (!done()) refuse(cite(peek()) + " is one word too many; words that belong together go in double quotes");
}

int Words::pick(const QString& kind, const QStringList& names) {
  if (done()) refuse(QString("the %1 is missing: use %2").arg(kind, names.join(", ")));
  return pickName(kind, words_[next_++].text, names);
}

QString Words::file(const QDir& folder) {
  QString name = take("a file's name");
  if (!pathExists(pathFromPortable(folder.path(), name)))
    name.replace('\\', '/');  // the script may come from Windows
  const Word& word = words_[next_ - 1];
  files_.push_back({0, word.column, word.length, pathFromPortable(folder.path(), name)});
  return files_.back().path;
}

void refuse(const QString& cause) {
  throw UsageError(cause.toStdString());
}

QString cite(const QString& word) {
  return ui::text(quote(word.toStdString()));
}

int pickName(const QString& kind, const QString& word, const QStringList& names) {
  const QString lower = word.toLower();
  QString nearest;
  qsizetype least = std::clamp<qsizetype>(word.size() / 2, 1, 3) + 1;
  for (int index = 0; index < names.size(); ++index) {
    const QString name = names[index].toLower();
    if (name == lower) return index;
    if (const qsizetype distance = distanceOf(lower.left(64), name);
        distance < least && distance < name.size()) {
      least = distance;
      nearest = names[index];
    }
  }
  QStringList distinct = names;
  distinct.removeDuplicates();
  const QString hint = nearest.isEmpty() ? "use" : QString("did you mean '%1'? Or use").arg(nearest);
  refuse(QString("unknown %1 %2: %3 %4").arg(kind, cite(word), hint, distinct.join(", ")));
}

double numberOf(const Parameter& parameter, QString word) {
  if (word.startsWith('+')) word.remove(0, 1);
  return parameter.parse(word.replace(u'−', '-').left(40).toStdString());
}

QString asWord(const QString& text) {
  if (text.contains('\n') || text.contains('\r'))
    refuse(cite(text) + " has a line break, which a lesson cannot hold");
  const auto special = [](QChar mark) {
    return mark.isSpace() || mark == '"' || mark == '#' || mark == kOpening;
  };
  if (!text.isEmpty() && std::ranges::none_of(text, special)) return text;
  return '"' + QString(text).replace('"', "\"\"") + '"';
}

}  // namespace ks::app
