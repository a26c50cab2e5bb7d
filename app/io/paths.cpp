#include "app/io/paths.h"

#include <QDir>
#include <QRegularExpression>
#include <set>

#include "gpu/platform/platform.h"
#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

namespace fs = std::filesystem;

constexpr char16_t kEscapedBytes = 0xDC00;
constexpr QLatin1String kUserMark("$USER");

fs::file_type typeAt(const QString& path) {
  if (path.startsWith(":/")) return QFile::exists(path) ? fs::file_type::regular : fs::file_type::not_found;
  std::error_code error;
  return fs::status(nativePath(path), error).type();
}

QStringList namesIn(const QString& folder, fs::file_type type) {
  QStringList names;
  std::error_code error;
  for (fs::directory_iterator entry(nativePath(folder), error), end; entry != end; entry.increment(error)) {
    const QString name = pathFromNative(entry->path().filename());
    if (!name.startsWith('.') && typeAt(pathFromNative(entry->path())) == type) names << name;
  }
  names.sort();
  return names;
}

QString userName() {
  return qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME", QDir::home().dirName()));
}

/// Whether these steps go up from a folder, or on Windows to another drive.
bool leadsOut(const QStringList& steps) {
  return steps.front() == ".." || (steps.front().endsWith(':') && QDir::isAbsolutePath(steps.front() + '/'));
}

/// Windows takes //name/ for another machine, and logs in there as soon as a path is looked at.
QString machineOf(const QString& path) {
  return path.startsWith("//") || path.startsWith("/?") ? path.section('/', 0, 2) : QString();
}

}  // namespace

QString pathFromBytes(QByteArrayView bytes) {
  constexpr qsizetype kLongestLetter = 4;
  QString path;
  while (!bytes.isEmpty()) {
    qsizetype length = 1;
    while (length < std::min(kLongestLetter, bytes.size()) && !bytes.first(length).isValidUtf8()) ++length;
    const bool valid = bytes.first(length).isValidUtf8();
    // After a letter, since Qt drops a byte-order mark that comes first.
    path += valid ? QString::fromUtf8(" " + bytes.first(length).toByteArray()).mid(1)
                  : QString(QChar(kEscapedBytes + static_cast<uchar>(bytes.front())));
    bytes = bytes.sliced(valid ? length : 1);
  }
  return path;
}

QByteArray bytesOfPath(const QString& path) {
  QByteArray bytes;
  qsizetype done = 0;
  for (qsizetype at = 0; at < path.size(); ++at) {
    if (!path[at].isLowSurrogate() || (at > 0 && path[at - 1].isHighSurrogate())) continue;
    bytes += path.mid(done, at - done).toUtf8() + static_cast<char>(path[at].cell());
    done = at + 1;
  }
  return bytes + path.mid(done).toUtf8();
}

fs::path nativePath(const QString& path) {
  return platform::kNamesAreBytes ? fs::path(bytesOfPath(path).toStdString()) : fs::path(path.toStdWString());
}

QString pathFromNative(const fs::path& path) {
  return platform::kNamesAreBytes ? pathFromBytes(path.string())
                                  : QDir::fromNativeSeparators(QString::fromStdWString(path.wstring()));
}

bool pathExists(const QString& path) {
  return fs::exists(fs::file_status(typeAt(path)));
}

bool isFile(const QString& path) {
  return typeAt(path) == fs::file_type::regular;
}

bool isFolder(const QString& path) {
  return typeAt(path) == fs::file_type::directory;
}

bool isLink(const QString& path) {
  std::error_code error;
  return fs::is_symlink(nativePath(path), error);
}

fs::file_time_type modifiedAt(const QString& path) {
  std::error_code error;
  return fs::last_write_time(nativePath(path), error);
}

QString openFile(QFile& file, const QString& path, QIODevice::OpenMode mode) {
  if (!path.isValidUtf16()) {
    const int descriptor = platform::openFile(nativePath(path), mode.testFlag(QIODevice::WriteOnly));
    if (descriptor < 0) return qt_error_string();
    return file.open(descriptor, mode, QFileDevice::AutoCloseHandle) ? QString() : file.errorString();
  }
  file.setFileName(path);
  return file.open(mode) ? QString() : file.errorString();
}

bool makeFolder(const QString& path) {
  std::error_code error;
  fs::create_directories(nativePath(path), error);
  return isFolder(path);
}

void removeFile(const QString& path) {
  std::error_code error;
  fs::remove(nativePath(path), error);
}

QString replaceFile(const QString& path, const QString& fresh) {
  std::error_code error;
  if (const fs::file_status old = fs::symlink_status(nativePath(path), error); fs::is_regular_file(old))
    fs::permissions(nativePath(fresh), old.permissions(), error);
  fs::rename(nativePath(fresh), nativePath(path), error);
  return error ? QString::fromStdString(error.message()) : QString();
}

QStringList filesIn(const QString& folder) {
  return namesIn(folder, fs::file_type::regular);
}

QStringList foldersIn(const QString& folder) {
  return namesIn(folder, fs::file_type::directory);
}

QStringList filesBelow(const QString& folder, bool followLinks, const std::stop_token& stop) {
  QStringList files;
  std::set<QString> entered;
  for (QStringList waiting{""}; !waiting.isEmpty();) {
    throwIfStopped(stop);
    const QString inner = waiting.takeFirst();
    const QString place = folder + '/' + inner;
    if (!entered.insert(resolvedPath(place + '.')).second) continue;
    for (const QString& name : filesIn(place)) files << inner + name;
    for (const QString& name : foldersIn(place)) {
      if (followLinks || !isLink(place + name)) waiting << inner + name + '/';
    }
  }
  files.sort();
  return files;
}

QString absolutePath(const QString& path) {
  if (path.startsWith(':')) return path;
  return QDir::cleanPath(pathFromNative(platform::absolutePath(nativePath(path))));
}

QString resolvedPath(const QString& path) {
  return pathFromNative(platform::resolvedPath(nativePath(path)));
}

QString portablePath(const QString& folder, const QString& path) {
  const QString from = absolutePath(folder);
  const QString to = absolutePath(path);
  const QString home = QDir::homePath() + '/';
  if ((to + '/').startsWith(home) && !(from + '/').startsWith(home)) return "~/" + to.mid(home.size());
  QStringList steps = QDir(from).relativeFilePath(to).split('/');
  // Only outside the document's own folder: inside it, names move along with the document.
  if ((leadsOut(steps) || machineOf(to) != machineOf(from)) && !userName().isEmpty()) {
    const QRegularExpression name("(?<![A-Za-z])" + QRegularExpression::escape(userName()) + "(?![A-Za-z])");
    std::for_each(steps.begin(), steps.end() - 1, [&name](QString& step) { step.replace(name, kUserMark); });
  }
  if (steps.front() == "~" || steps.front().isEmpty()) steps.prepend(".");
  return steps.join('/');
}

QString pathFromPortable(const QString& folder, const QString& portable) {
  if (portable.startsWith("~/")) return QDir::cleanPath(QDir::homePath() + portable.mid(1));
  QStringList steps = portable.split('/');
  if (leadsOut(steps))
    std::for_each(steps.begin(), steps.end() - 1, [](QString& step) { step.replace(kUserMark, userName()); });
  const QString path = QDir::cleanPath(QDir(folder).filePath(steps.join('/')));
  const QString machine = machineOf(path);
  return machine.isEmpty() || machine == machineOf(folder) ? path : QDir(folder).filePath(path.mid(2));
}

std::string withoutFolders(const std::string& message) {
  static const QRegularExpression kFolders(R"((?<![^\s('"])(?:[A-Za-z]:)?/[^\s:][^:\n]*/)");
  return QString::fromStdString(message).remove(kFolders).toStdString();
}

}  // namespace ks::app
