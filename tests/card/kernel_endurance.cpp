// Runs kernels that crash and that hang on a card, one after the other in one process, and then a right one.
//
//   kernel_endurance [COUNT]
//
// It fails unless each is caught with its line, the last is right, and the card has as much memory free as
// before.

#include <fmt/format.h>

#include <QCoreApplication>
#include <future>

#include "app/warps/formats/compiler.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/jobs/worker.h"
#include "gpu/runtime/probe.h"
#include "gpu/warps/exercise.h"

namespace {

using namespace ks;

constexpr int kBodyLine = 3;

struct Mishap {
  const char* body;
  const char* failure;
  double deadline;  ///< the driver may take seconds to report a crash, and even longer than this
};

constexpr std::array kMishaps{
    Mishap{"out[i + (long long)(in[i] + 1) * 100000000000] = 1;", "it crashed", 5},
    Mishap{"while (*(volatile const float*)in >= 0) out[i] += 1;", "did not end", 0.25},
    Mishap{"((float4*)(out + 1))[i / 8] = ((const float4*)in)[i / 8];", "it crashed", 5},
    Mishap{"for (int k = 0; k < n; k += (int)in[0]) __syncthreads();", "did not end", 0.25}};

warps::Kernel kernelWith(const char* body) {
  return app::compileKernel("mine.cu",
                            fmt::format("__global__ void kernel(const float* in, float* out, int n) {{\n"
                                        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  {}\n}}\n",
                                        body),
                            {});
}

warps::CardRun runOnCard(const warps::Kernel& kernel, double deadline, const DeviceList& devices) {
  Ledger ledger;
  std::promise<Outcome> ended;
  const auto mailbox = std::make_shared<Mailbox>([] {});
  Worker worker(ledger, {.ended = [&ended](const Outcome& outcome) { ended.set_value(outcome); }}, devices);
  worker.start(
      {1,
       KernelRequest{share(kernel),
                     {{DeviceChoice::Kind::Cuda}, "auto", {{std::string(kDeadline.name), deadline}}}},
       mailbox});
  if (const Outcome outcome = ended.get_future().get(); outcome.kind != Outcome::Kind::Done)
    throw Error(outcome.message);
  return mailbox->take().value().result.as<warps::Result>()->card.value();
}

}  // namespace

int main(int argc, char** argv) try {
  const QCoreApplication application(argc, argv);
  const int count = argc > 1 ? std::stoi(argv[1]) : 100;
  std::array<warps::Kernel, kMishaps.size()> kernels;
  std::ranges::transform(kMishaps, kernels.begin(), kernelWith, &Mishap::body);
  const DeviceList devices = probeDevices();
  const Device card = DeviceChoice{DeviceChoice::Kind::Cuda}.resolve(devices);
  const auto freeBytes = [&card] { return lab::readMemory(Ledger(), card).cardFreeBytes.value(); };
  const std::size_t before = freeBytes();
  const Stopwatch clock;
  int caught = 0;
  int late = 0;
  for (int index = 0; index < count; ++index) {
    const Mishap& mishap = kMishaps[index % kMishaps.size()];
    const warps::CardRun run = runOnCard(kernels[index % kMishaps.size()], mishap.deadline, devices);
    const auto says = [&run](const char* words) { return run.failure.find(words) != std::string::npos; };
    const bool right = (says(mishap.failure) || says("did not end")) && run.line == kBodyLine;
    late += right && !says(mishap.failure) ? 1 : 0;
    if (!right || index < std::ssize(kMishaps)) fmt::print(stderr, "{}: {}\n", mishap.body, run.failure);
    caught += right ? 1 : 0;
  }
  const warps::CardRun last = runOnCard(warps::starters().back().kernel(), 5, devices);
  const std::size_t after = freeBytes();
  fmt::print(
      "{} of {} caught on {} in {:.0f} s, {} crashes only by the deadline. The next {}. Free bytes: {} "
      "before, {} after.\n",
      caught, count, card.label(), clock.seconds(), late,
      last.timed() ? "was right" : "failed: " + last.failure, before, after);
  return caught == count && last.timed() && after == before ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kernel_endurance: %s\n", error.what());
  return 1;
}
