#include "ui/profile/kernel_notes.h"

namespace ks::ui {

const std::vector<KernelNote>& kernelNotes() {
  static const std::vector<KernelNote> kAll = [] {
    std::vector<KernelNote> all{{"probe", KernelNote::Side::Cuda, "gpu/runtime/cuda/probe_cards.cu",
                                 "void doNothing(",
                                 "An empty kernel, which shows that the card can run this build's code."}};
    for (const auto part : {tourNotes(), filterNotes(), classifierNotes()})
      all.insert(all.end(), part.begin(), part.end());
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
