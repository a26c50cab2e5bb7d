#include "app/lessons/library.h"

#include <QRegularExpression>

#include "app/io/file.h"
#include "app/io/paths.h"
#include "app/io/text.h"
#include "app/lessons/script.h"

namespace ks::app {
namespace {

QString resourceOf(const QString& name) {
  return QString(":/lessons/%1.%2").arg(name, kLessonSuffix);
}

QStringList builtInNames() {
  return {"annealing", "cooling",    "warps",  "filters",    "fft",
          "launches",  "coalescing", "tiling", "divergence", "crashes"};
}

QString textOf(const QByteArray& bytes) {
  return QString::fromStdString(decodeText(bytes.toStdString())).remove(u'\x1A');  // the end of a DOS file
}

}  // namespace

std::vector<LessonInfo> builtInLessons() {
  std::vector<LessonInfo> lessons;
  for (const QString& name : builtInNames()) {
    const Lesson lesson = readLesson(name);
    lessons.push_back({name, lesson.title, lesson.summary});
  }
  return lessons;
}

bool isLessonFile(const QString& path) {
  static const QRegularExpression kStart(R"(\A(?:\s|#.*\n)*+kernelscope\s+lesson\b)",
                                         QRegularExpression::CaseInsensitiveOption);
  QFile file;
  if (!isFile(path) || !openFile(file, path).isEmpty()) return false;
  const QByteArray start = file.read(kSniffBytes);
  // One whose first line is amiss should hear so from the right reader.
  return looksLikeText(start) &&
         (QFileInfo(path).suffix().toLower() == kLessonSuffix || kStart.match(textOf(start)).hasMatch());
}

Lesson readScript(const QString& nameOrPath) {
  const QStringList names = builtInNames();
  const bool bare = !nameOrPath.contains('.') && !nameOrPath.contains('/') && !isFile(nameOrPath);
  const Reading reading{bare || names.contains(nameOrPath)
                            ? resourceOf(names[pickName("lesson", nameOrPath, names)])
                            : nameOrPath};
  const QByteArray bytes = openForReading(reading)->read(kMostLessonBytes + 1);
  if (!looksLikeText(bytes.left(kSniffBytes)))
    reading.fail("this is not a lesson: it is not text in UTF-8, or in UTF-16 with a byte-order mark");
  if (bytes.size() > kMostLessonBytes) reading.fail("the limit for a lesson is 1 MB");
  return examineLesson(textOf(bytes), reading.path);
}

Lesson readLesson(const QString& nameOrPath) {
  Lesson lesson = readScript(nameOrPath);
  if (!lesson.mistakes.empty()) lesson.fail(lesson.mistakes);
  return lesson;
}

}  // namespace ks::app
