// All that asks the file system about a user's path goes through here. On Linux a name is any bytes, and Qt's
// own classes reach only those that are UTF-8. So a path keeps each other byte as a lone surrogate from
// U+DC80 up, as Python does, and QFileInfo and QDir serve only to take paths apart and put them together.
#pragma once

#include <QFile>
#include <QStringList>
#include <filesystem>
#include <stop_token>

namespace ks::app {

QString pathFromBytes(QByteArrayView bytes);
QByteArray bytesOfPath(const QString& path);
std::filesystem::path nativePath(const QString& path);
QString pathFromNative(const std::filesystem::path& path);

/// These follow links, but for the last. Qt's resources count as files.
bool pathExists(const QString& path);
bool isFile(const QString& path);
bool isFolder(const QString& path);
bool isLink(const QString& path);
/// The earliest time there is, for a file that is not there.
std::filesystem::file_time_type modifiedAt(const QString& path);

/// Returns why it could not be opened; empty if it was.
QString openFile(QFile& file, const QString& path, QIODevice::OpenMode mode = QIODevice::ReadOnly);
/// With its parents. Returns whether it is there now.
bool makeFolder(const QString& path);
void removeFile(const QString& path);
/// Moves `fresh` to `path` in one step, and gives it the permissions of a file that was there. A link at
/// `path` is replaced. Returns why it failed; empty if it did not.
QString replaceFile(const QString& path, const QString& fresh);

/// The names in a folder that are not hidden, in order.
QStringList filesIn(const QString& folder);
QStringList foldersIn(const QString& folder);
/// Likewise the files at any depth, as paths from `folder`. No folder is entered twice.
QStringList filesBelow(const QString& folder, bool followLinks, const std::stop_token& stop);

QString absolutePath(const QString& path);
/// One name for all the ways to spell a file's, whether or not it exists. Links are followed.
QString resolvedPath(const QString& path);

/// How a document in `folder` names the file at `path` without naming the user: by the way from there to it.
/// If that leads in through the home folder, it starts at `~` instead; the user's name in that of another
/// folder is `$USER`.
QString portablePath(const QString& folder, const QString& path);
/// The file that such a name stands for. It is on no other machine than the folder's.
QString pathFromPortable(const QString& folder, const QString& portable);

/// A message with only the names left of the absolute paths in it.
std::string withoutFolders(const std::string& message);

}  // namespace ks::app
