#include <QRegularExpression>

#include "app/io/file.h"
#include "app/lessons/draft.h"
#include "app/lessons/script.h"

namespace ks::app {
namespace {

QByteArray contentOf(const QString& path) {
  QFile file;
  return isFile(path) && openFile(file, path).isEmpty() ? file.readAll() : QByteArray();
}

/// "cities" or "bank" for a file that was made for the lesson, and goes wherever that is saved; else empty.
QString companionKind(const QFileInfo& file, const Lesson& lesson, const QString& spareFolder) {
  static const QRegularExpression kSaved(R"(-(cities|bank)-\d+$)");
  if (!spareFolder.isEmpty() && file.filePath().startsWith(QDir::cleanPath(spareFolder) + '/'))
    return file.baseName();
  const bool beside = isFile(file.filePath()) && file.path() == QFileInfo(absolutePath(lesson.path)).path();
  return beside ? kSaved.match(file.completeBaseName()).captured(1) : QString();
}

/// Under a name that replaces nothing else.
QString copyBeside(const QString& spare, const QString& kind, const QFileInfo& script) {
  const QByteArray bytes = openForReading({spare})->readAll();
  const QFileInfo own(spare);
  for (int number = 1;; ++number) {
    const QString path = script.dir().filePath(
        QString("%1-%2-%3.%4").arg(script.completeBaseName(), kind, QString::number(number), own.suffix()));
    if (pathExists(path) || isLink(path)) {
      if (contentOf(path) == bytes) return path;
      continue;
    }
    saveFile(path, bytes);
    return path;
  }
}

}  // namespace

Lesson saveLesson(const Lesson& lesson, const QString& path, const QString& spareFolder) {
  for (const FileMention& mention : lesson.files) refuseOverwrite(mention.path, path);
  OutputFile file(path);
  const QFileInfo script(path);
  QStringList lines = lesson.script.split('\n');
  std::vector<QString> words;
  for (const FileMention& mention : lesson.files) {
    const QString kind = companionKind(QFileInfo(mention.path), lesson, spareFolder);
    const QString relative =
        portablePath(script.path(), kind.isEmpty() ? mention.path : copyBeside(mention.path, kind, script));
    if (!relative.isValidUtf16())
      file.fail("a lesson is UTF-8 text, and cannot name " + QFileInfo(relative).fileName() +
                "; rename that");
    const bool bare = !relative.contains('.') && !relative.contains('/');  // it would pass for a name
    words.push_back(asWord(bare ? "./" + relative : relative));
  }
  // From the end, so that the columns before stay true.
  for (auto index = std::ssize(words) - 1; index >= 0; --index) {
    const FileMention& mention = lesson.files[index];
    lines[mention.line - 1].replace(mention.column, mention.length, words[index]);
  }
  Lesson saved = examineLesson(lines.join('\n'), path);
  file.write(saved.script.toUtf8());
  file.commit();
  return saved;
}

}  // namespace ks::app
