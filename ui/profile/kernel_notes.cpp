#include "ui/profile/kernel_notes.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <optional>

#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

/// `words` is what follows "@card", without the comment marks.
std::optional<KernelNote> parseNote(const QString& words) {
  static const QRegularExpression kPattern(
      R"re(^ "(?<name>[^"]+)" (?<side>cpu|cuda|both)(?: method=(?<method>\S+))?)re"
      R"re((?: (?<counts>double|tensor|slices))?(?<aside> aside)?\s*\n(?<text>[^@]+))re"
      R"re((?:@(?:move (?<each>\d+)|loads (?<bytes>\d+) bytes for (?<per>\d+)) operations: (?<basis>[^@]+))?$)re");
  const QRegularExpressionMatch match = kPattern.match(words);
  if (!match.hasMatch()) return std::nullopt;
  const auto part = [&match](const char* name) { return match.captured(name).simplified().toStdString(); };

  KernelNote note;
  note.name = part("name");
  note.text = part("text");
  note.method = part("method");
  if (part("side") == "cpu") note.side = KernelNote::Side::Cpu;
  if (part("side") == "cuda") note.side = KernelNote::Side::Cuda;
  if (part("counts") == "double") note.counting.ceiling = Counting::Ceiling::Double;
  if (part("counts") == "tensor") note.counting.ceiling = Counting::Ceiling::Tensor;
  if (part("counts") == "slices") note.counting = {.unit = Counting::Unit::Slices, .each = 0};
  if (!part("each").empty())
    note.counting = {.unit = Counting::Unit::Moves, .each = match.captured("each").toInt()};
  if (!part("bytes").empty())
    note.counting.loads = match.captured("bytes").toDouble() / match.captured("per").toDouble();
  note.counting.basis = part("basis");
  note.aside = !part("aside").empty();
  return note;
}

}  // namespace

std::vector<KernelNote> notesIn(const QString& source, const QString& file) {
  static const QRegularExpression kBlock(R"((?:^ *//!.*\n)+)", QRegularExpression::MultilineOption);
  std::vector<KernelNote> notes;
  if (!source.contains(u"@card")) return notes;  // as for most files, and far quicker than the pattern
  for (const QRegularExpressionMatch& block : kBlock.globalMatch(source)) {
    for (const QString& words : block.captured().remove("//!").split("@card")) {
      std::optional<KernelNote> note = parseNote(words);
      if (!note) continue;
      note->file = file.toStdString();
      note->line = static_cast<int>(QStringView(source).left(block.capturedEnd()).count('\n'));
      notes.push_back(std::move(*note));
    }
  }
  return notes;
}

const std::vector<KernelNote>& kernelNotes() {
  static const std::vector<KernelNote> kAll = [] {
    const QDir root(":/sources");
    std::vector<KernelNote> all;
    for (QDirIterator files(root.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
      const QString file = root.relativeFilePath(files.next());
      std::ranges::move(notesIn(SourceView::sourceOf(file), file), std::back_inserter(all));
    }
    return all;
  }();
  return kAll;
}

const KernelNote* noteFor(const lab::Kernel& kernel) {
  // A race may qualify a method's name, as in "fused, one core".
  const std::string_view method = std::string_view(kernel.method).substr(0, kernel.method.find(','));
  const KernelNote* general = nullptr;
  for (const KernelNote& note : kernelNotes()) {
    if (note.name != kernel.row.name || !note.runsOn(kernel.device.backend)) continue;
    if (note.method == method) return &note;
    if (note.method.empty()) general = &note;
  }
  return general;
}

Counting countingOf(const lab::Kernel& kernel) {
  const KernelNote* note = noteFor(kernel);
  return note != nullptr ? note->counting : Counting();
}

}  // namespace ks::ui
