#include "app/cli/collisions.h"

#include <QFileInfo>
#include <map>

#include "app/formats/file.h"
#include "app/formats/vector_file.h"

namespace ks::app {
namespace {

/// Who reads or writes which file. A batch may have thousands, so they are looked up by name.
class Claims {
 public:
  void read(const QString& path) {
    if (QFileInfo(path).isDir()) folders_ << path;
    if (QFileInfo(path).isFile()) owners_[resolvedPath(path)] = "the input file " + path;
  }

  /// For a file whose writer has checked it against the inputs.
  void reserve(const QString& path, const QString& owner) { owners_.emplace(resolvedPath(path), owner); }

  void write(const QString& path, const QString& owner) {
    if (path.isEmpty()) return;
    for (const QString& folder : folders_) refuseOverwrite(folder, path);
    const auto [claim, isNew] = owners_.emplace(resolvedPath(path), owner);
    if (!isNew) refuse(owner, path, claim->second);
  }

  /// Which bands there are depends on the sample rate, so any name of their kind is claimed. Call it last.
  void writeBands(const QString& path, const QString& owner) {
    const QFileInfo info(path);
    const QString whole = resolvedPath(info.path()) + '/' + info.fileName();
    const auto [claim, isNew] = bandOwners_.emplace(whole, owner);
    if (!isNew) refuse(owner, bandPath(path, 1, "..."), claim->second);
    const QString stem = whole.left(whole.lastIndexOf('.'));
    for (auto other = owners_.lower_bound(stem); other != owners_.end() && other->first.startsWith(stem);
         ++other) {
      if (isBandPath(whole, other->first)) refuse(owner, other->first, other->second);
    }
  }

 private:
  [[noreturn]] static void refuse(const QString& owner, const QString& path, const QString& other) {
    throw UsageError(QString("%1: %2 would replace %3, since they are the same file; choose another name")
                         .arg(path, owner, other)
                         .toStdString());
  }

  QStringList folders_;
  std::map<QString, QString> owners_;
  std::map<QString, QString> bandOwners_;
};

}  // namespace

QStringList inputsOf(const LoadRequest& source) {
  QStringList paths = vectorInputs(source.path) + vectorInputs(source.vectors.testPath) +
                      QStringList{source.comparePath, source.backdropPath, source.modelPath};
  paths.removeAll(QString());
  return paths;
}

void refuseCollisions(const Invocation& call, const QStringList& moreInputs,
                      const QStringList& lessonOutputs) {
  const FilterOptions& filter = call.filter;
  Claims claims;
  for (const QString& input : inputsOf(call.source) + filter.inputs() + moreInputs) claims.read(input);
  if (QFileInfo(call.lesson).isFile()) claims.read(call.lesson);
  for (const QString& path : lessonOutputs) claims.reserve(path, "a file of the handout");

  claims.write(call.outPath, "the output");
  claims.write(call.screenshotPath, "the screenshot");
  claims.write(call.tracePath, "the trace");
  claims.write(call.recordPath, "the recording");
  claims.write(call.workspacePath, "the workspace");
  claims.write(call.figurePath, "the figure");
  claims.write(call.animationPath, "the animation");
  claims.write(filter.levelsPath, "the table of levels");
  claims.write(filter.saveBankPath, "the saved bank");
  claims.write(filter.tapsPath, "the saved taps");
  for (const QString& input : filter.files.isEmpty() ? QStringList{""} : filter.files) {
    const QString path = filter.outPathFor(input);
    const QString owner = input.isEmpty() ? "the output" : "the output of " + input;
    filter.eachBand ? claims.writeBands(path, owner) : claims.write(path, owner);
  }
}

}  // namespace ks::app
