#include "app/cli/collisions.h"

#include <QFileInfo>
#include <map>

#include "app/io/file.h"
#include "app/io/frame_files.h"
#include "app/io/output_kind.h"
#include "app/io/paths.h"
#include "app/lvq/formats/vector_file.h"

namespace ks::app {
namespace {

/// Who reads or writes which file. A batch may have thousands, so they are looked up by name.
class Claims {
 public:
  explicit Claims(bool force) : force_(force) {}

  void read(const QString& path) {
    if (isFolder(path)) folders_ << path;
    if (isFile(path)) owners_[resolvedPath(path)] = "the input file " + path;
  }

  /// For a file of a handout. Its writer checks it against the inputs, and replaces a link in its place.
  void reserve(const QString& path) {
    if (owners_.emplace(resolvedPath(path), "a file of the handout").second && !isLink(path))
      protect(path, path.endsWith(".html") ? Output::Handout : Output::Figure);
  }

  void write(const QString& path, const QString& owner, Output kind) {
    if (path.isEmpty()) return;
    for (const QString& folder : folders_) refuseOverwrite(folder, path);
    const auto [claim, isNew] = owners_.emplace(resolvedPath(path), owner);
    if (!isNew) refuse(owner, path, claim->second);
    protect(path, kind);
  }

  void writeAnimation(const QString& path) {
    write(path, "the animation", Output::Film);
    for (const QString& frame : framesIn(path)) write(frame, "a frame", Output::Figure);
  }

  /// Which bands there are depends on the sample rate, so any name of their kind is claimed. Call it last.
  void writeBands(const QString& path, const QString& owner, Output kind) {
    const QFileInfo info(path);
    const QString whole = resolvedPath(info.path()) + '/' + info.fileName();
    const auto [claim, isNew] = bandOwners_.emplace(whole, owner);
    if (!isNew) refuse(owner, bandPath(path, 1, "..."), claim->second);
    const QString stem = whole.left(whole.lastIndexOf('.'));
    for (auto other = owners_.lower_bound(stem); other != owners_.end() && other->first.startsWith(stem);
         ++other) {
      if (isBandPath(whole, other->first)) refuse(owner, other->first, other->second);
    }
    if (!listings_.contains(info.path())) listings_[info.path()] = filesIn(info.path());
    for (const QString& name : listings_[info.path()]) {
      if (isBandPath(info.fileName(), name)) protect(path.chopped(info.fileName().size()) + name, kind);
    }
  }

 private:
  void protect(const QString& path, Output kind) const {
    const QString why = force_ ? QString() : whyNotReplaced(path, kind);
    if (why.isEmpty()) return;
    throw UsageError(QString("%1: this file would be lost, since %2; choose another name, or give --force")
                         .arg(path, why)
                         .toStdString());
  }

  [[noreturn]] static void refuse(const QString& owner, const QString& path, const QString& other) {
    throw UsageError(QString("%1: %2 would replace %3, since they are the same file; choose another name")
                         .arg(path, owner, other)
                         .toStdString());
  }

  bool force_;
  QStringList folders_;
  std::map<QString, QStringList> listings_;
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
  Claims claims(call.force);
  for (const QString& input : inputsOf(call.source) + filter.inputs() + moreInputs) claims.read(input);
  if (isFile(call.lesson)) claims.read(call.lesson);
  for (const QString& path : lessonOutputs) claims.reserve(path);

  const Output ofLvq = call.source.modelPath.isEmpty() ? Output::Model : Output::Answers;
  const Output ofOthers = call.command == Invocation::Command::Lesson ? Output::Handout : Output::Tour;
  claims.write(call.outPath, "the output", call.command == Invocation::Command::Lvq ? ofLvq : ofOthers);
  claims.write(call.screenshotPath, "the screenshot", Output::Figure);
  claims.write(call.tracePath, "the trace", Output::Trace);
  claims.write(call.recordPath, "the recording", Output::Recording);
  claims.write(call.workspacePath, "the workspace", Output::Workspace);
  claims.write(call.figurePath, "the figure", Output::Figure);
  claims.writeAnimation(call.animationPath);
  claims.write(filter.levelsPath, "the table of levels", Output::Levels);
  claims.write(filter.saveBankPath, "the saved bank", Output::Bank);
  claims.write(filter.tapsPath, "the saved taps", Output::Taps);
  for (const QString& input : filter.files.isEmpty() ? QStringList{""} : filter.files) {
    const QString path = filter.outPathFor(input);
    const QString owner = input.isEmpty() ? "the output" : "the output of " + input;
    const Output kind = input.isEmpty() ? Output::SampleAudio : Output::Audio;
    filter.eachBand ? claims.writeBands(path, owner, kind) : claims.write(path, owner, kind);
  }
}

}  // namespace ks::app
