#include "app/cli/collisions.h"

#include <QFileInfo>
#include <map>

#include "app/cli/side_command.h"
#include "app/io/file.h"
#include "app/io/frame_files.h"
#include "app/io/paths.h"

namespace ks::app {

namespace {

[[noreturn]] void refuseSameFile(const QString& owner, const QString& path, const QString& other) {
  throw UsageError(QString("%1: %2 would replace %3, since they are the same file; choose another name")
                       .arg(path, owner, other)
                       .toStdString());
}

}  // namespace

void FileClaims::read(const QString& path) {
  if (isFolder(path)) folders_ << path;
  if (isFile(path)) owners_[resolvedPath(path)] = "the input file " + path;
}

void FileClaims::reserve(const QString& path) {
  if (owners_.emplace(resolvedPath(path), "a file of the handout").second && !isLink(path))
    protect(path, path.endsWith(".html") ? Output::Handout : Output::Figure);
}

void FileClaims::write(const QString& path, const QString& owner, Output kind, const NextTitles& next) {
  if (path.isEmpty()) return;
  for (const QString& folder : folders_) refuseOverwrite(folder, path);
  const auto [claim, isNew] = owners_.emplace(resolvedPath(path), owner);
  if (!isNew) refuseSameFile(owner, path, claim->second);
  protect(path, kind, next);
}

void FileClaims::writeSet(const QString& path, const QString& example, const QString& owner, Output kind,
                          bool (*belongs)(const QString& path, const QString& name)) {
  const QFileInfo info(path);
  const QString whole = resolvedPath(info.path()) + '/' + info.fileName();
  const auto [claim, isNew] = setOwners_.emplace(whole, owner);
  if (!isNew) refuseSameFile(owner, example, claim->second);
  const QString stem = whole.left(whole.lastIndexOf('.'));
  for (auto other = owners_.lower_bound(stem); other != owners_.end() && other->first.startsWith(stem);
       ++other) {
    if (belongs(whole, other->first)) refuseSameFile(owner, other->first, other->second);
  }
  if (!listings_.contains(info.path())) listings_[info.path()] = filesIn(info.path());
  for (const QString& name : listings_[info.path()]) {
    if (belongs(info.fileName(), name)) protect(path.chopped(info.fileName().size()) + name, kind);
  }
}

void FileClaims::protect(const QString& path, Output kind, const NextTitles& next) const {
  const QString why = force_ ? QString() : whyNotReplaced(path, kind, next);
  if (why.isEmpty()) return;
  throw UsageError(QString("%1: this file would be lost, since %2; choose another name, or give --force")
                       .arg(path, why)
                       .toStdString());
}

void refuseCollisions(const Invocation& call, const QStringList& moreInputs,
                      const QStringList& lessonOutputs) {
  FileClaims claims(call.force);
  QStringList inputs = inputsOf(call.source) + call.files + moreInputs;
  for (const std::shared_ptr<WorkbenchCommand>& own : call.commands) inputs << own->inputs();
  for (const QString& input : inputs) claims.read(input);
  if (isFile(call.lesson)) claims.read(call.lesson);
  for (const QString& path : lessonOutputs) claims.reserve(path);

  if (call.command == Invocation::Command::Lesson) claims.write(call.outPath, "the output", Output::Handout);
  claims.write(call.screenshotPath, "the screenshot", Output::Figure);
  claims.write(call.tracePath, "the trace", Output::Trace);
  claims.write(call.recordPath, "the recording", Output::Recording);
  claims.write(call.workspacePath, "the workspace", Output::Workspace);
  claims.write(call.figurePath, "the figure", Output::Figure);
  claims.write(call.animationPath, "the animation", Output::Film);
  for (const QString& frame : framesIn(call.animationPath)) claims.write(frame, "a frame", Output::Figure);
  if (const SideCommand* side = sideCommandOf(call)) side->claimFiles(claims);
  if (call.command == Invocation::Command::Run)
    call.commandOf(call.source.workbench).claimOutputs(claims, call);
}

}  // namespace ks::app
