#include "app/warps/window/kernel_files.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

#include "app/shell/file_dialogs.h"
#include "app/shell/notices.h"
#include "app/warps/formats/source_files.h"
#include "app/warps/options.h"
#include "app/warps/window/warps_controller.h"
#include "app/warps/workbench.h"
#include "gpu/warps/annotations.h"
#include "gpu/warps/exercise.h"
#include "ui/common/format.h"

namespace ks::app {

namespace {

bool isStarterButForKnobs(const QString& text) {
  return std::ranges::any_of(warps::builtInKernels(), [&](const warps::Starter& starter) {
    std::string source = text.toStdString();
    for (const warps::Knob& knob : warps::knobsOf(starter.source))
      source = warps::withKnob(source, knob.name, knob.value);
    return source == starter.source;
  });
}

}  // namespace

KernelFiles::KernelFiles(const ControllerContext& context, WarpsController& kernels)
    : window_(context.window), kernels_(kernels) {
  const ui::WarpsActions& actions = kernels.page()->controls();
  connect(actions.save, &QAction::triggered, this, [this] { save({}); });
  connect(actions.saveAs, &QAction::triggered, this, [this] { saveAs({}); });
  connect(&editor(), &ui::CodeEditor::edited, this, &KernelFiles::showName);
  connect(&file_, &SourceFile::touched, this, &KernelFiles::reload);
}

ui::KernelEditor& KernelFiles::editor() const {
  return kernels_.page()->editor();
}

void KernelFiles::open(const QString& name, const QString& source, const QString& path) {
  name_ = name;
  file_.setPath(path, source);
  editor().open(source);
  markSaved(editor().source());
}

void KernelFiles::rename(const QString& name) {
  if (!file_.path().isEmpty()) return;
  name_ = name;
  showName();
}

void KernelFiles::markSaved(std::optional<QString> source) {
  saved_ = std::move(source);
  showName();
}

void KernelFiles::showName() {
  kernels_.page()->setName(name_, wouldLoseEdits());
}

void KernelFiles::accept(const Opening& opening) {
  const auto kernel = opening.loaded.input.as<warps::Kernel>();
  // With a knob turned it is no longer what the file holds, and a starter is only a part of its exercise.
  const bool tied = !opening.source.has(kKnobOption) && !isExercisePath(opening.source.path);
  open(ui::text(kernel->name), ui::text(kernel->source), tied ? opening.source.path : QString());
}

bool KernelFiles::wouldLoseEdits() const {
  return !saved_ || saved_.value_or(QString()) != editor().source();
}

/// The input follows the editor as soon as the hand rests, whether or not it compiles.
Shared KernelFiles::unsavedEdits(bool /*inLesson*/) {
  const auto kernel = kernels_.input().as<warps::Kernel>();
  return wouldLoseEdits() && kernel && ui::text(kernel->source) != saved_ ? kernels_.input() : Shared();
}

void KernelFiles::protectEdits(const Sequel& then) {
  if (!wouldLoseEdits() || (file_.path().isEmpty() && isStarterButForKnobs(editor().source()))) return then();
  askToSave(
      window_, "Unsaved Edits", QString("You have edited the kernel “%1”. Save it first?").arg(name_),
      [this, then] { save(then); }, then);
}

/// A workspace keeps the edits of a kernel that has no file of its own.
void KernelFiles::saved(const BenchState& state) {
  const auto kernel = state.request.input().as<warps::Kernel>();
  if (kernel && file_.path().isEmpty()) markSaved(ui::text(kernel->source));
}

void KernelFiles::restored(bool recovered, const Origins& /*origins*/) {
  kernels_.showSource();
  if (std::exchange(wasUnsaved_, false) && recovered) markSaved(std::nullopt);
}

void KernelFiles::save(const Sequel& then) {
  if (file_.path().isEmpty()) return saveAs(then);
  if (!file_.differs()) return write(file_.path(), then);
  askToReplace(window_, QString("Another program has changed “%1”. Replace what it has written?").arg(name_),
               [this, then, path = file_.path()] { write(path, then); });
}

void KernelFiles::saveAs(const Sequel& then) {
  const QString stem = QFileInfo(name_).completeBaseName();
  constexpr Output kSource{"a kernel for Kernelscope",
                           R"~(\A(?!(?s:.*)(?m:^)kernelscope exercise\b)(?s:.*))~"
                           R"~((// kernelscope: |\b__global__\s+void\s+kernel\s*\())~"};
  askForOutput(
      window_, "Save Kernel", kSource, {{"CUDA source", ".cu"}}, stem.isEmpty() ? "kernel" : stem,
      [this, then](const QString& path) { write(path, then); }, warpsWorkbench()->name);
}

void KernelFiles::write(const QString& path, const Sequel& then) {
  if (!kernels_.attempt([&] { file_.write(path, editor().source()); })) return;
  FilesInUse::of(window_).hold(warpsWorkbench()->name, {path});
  const QString before = std::exchange(name_, QFileInfo(path).fileName());
  markSaved(editor().source());
  announce(window_, "Saved " + name_);
  if (then) return then();
  if (name_ != before) kernels_.runEdits();
}

void KernelFiles::reload() {
  if (!kernels_.page()->isVisible() || !file_.differs() || !question_.isNull()) return;
  std::optional<QString> news;
  if (!kernels_.attempt([&] { news = file_.news(); }) || !news) return;
  // Saving the same text again is no reason to ask.
  if (news == saved_ || news == editor().source()) return takeNews(false);
  wouldLoseEdits() ? askToReload() : takeNews(true);
}

void KernelFiles::askToReload() {
  question_ = new QMessageBox(
      QMessageBox::NoIcon, "Changed File",
      QString("Another program has changed “%1”, and you have unsaved edits here.").arg(name_),
      QMessageBox::Yes | QMessageBox::No, window_);
  question_->setTextFormat(Qt::PlainText);
  question_->button(QMessageBox::Yes)->setText("Load the file");
  question_->button(QMessageBox::No)->setText("Keep my edits");
  question_->setDefaultButton(QMessageBox::No);
  question_->setAttribute(Qt::WA_DeleteOnClose);
  connect(question_, &QMessageBox::finished, this,
          [this](int answer) { takeNews(answer == QMessageBox::Yes); });
  question_->open();
}

void KernelFiles::takeNews(bool intoEditor) {
  kernels_.attempt([&] {
    const std::optional<QString> news = file_.takeNews();
    if (!news) return;
    if (intoEditor) editor().rewrite(*news);
    markSaved(intoEditor ? editor().source() : *news);
    if (intoEditor) kernels_.runEdits();
  });
}

}  // namespace ks::app
