// libFuzzer's entry points, for the target that KERNELSCOPE_FUZZ_TARGET names. Without one it lists them all.
// If KERNELSCOPE_FUZZ_SEEDS names a folder, the target's seeds are first written there. See tests/fuzz/run.

#include <QApplication>
#include <QDir>
#include <cstdio>

#include "tests/fuzz/mutation.h"

using namespace ks::fuzz;

namespace {

const Target* chosen = nullptr;
Sandbox* sandbox = nullptr;  // like the application it is never destroyed, since libFuzzer ends with exit()

void writeSeeds(const QDir& folder) {
  for (int number = 0; const QByteArray& seed : chosen->seeds(*sandbox) + chosen->finds()) {
    QFile file(folder.filePath(QString("seed-%1").arg(++number)));
    if (!file.open(QIODevice::WriteOnly) || file.write(seed) != seed.size())
      qFatal("a seed cannot be written");
  }
}

QByteArray bytesOf(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const Target& target : targets()) {
    if (qgetenv("KERNELSCOPE_FUZZ_TARGET") == target.name) chosen = &target;
  }
  if (chosen == nullptr) {
    for (const Target& target : targets()) std::puts(target.name);
    std::exit(qEnvironmentVariableIsSet("KERNELSCOPE_FUZZ_TARGET") ? 2 : 0);
  }
  qputenv("QT_QPA_PLATFORM", "offscreen");
  new QApplication(*argc, *argv);
  const QDir seeds(QDir(qEnvironmentVariable("KERNELSCOPE_FUZZ_SEEDS")).absolutePath());
  sandbox = new Sandbox;
  if (qEnvironmentVariableIsSet("KERNELSCOPE_FUZZ_SEEDS")) writeSeeds(seeds);
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts(*sandbox, bytesOf(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  ks::Random random(seed);
  if (random.below(8) >= (chosen->form == Target::Form::Bytes ? 2 : 7))
    return LLVMFuzzerMutate(data, size, most);
  const QByteArray mutant =
      mutated(bytesOf(data, size), chosen->form, random).left(static_cast<qsizetype>(most));
  std::ranges::copy(mutant, data);
  return mutant.size();
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
