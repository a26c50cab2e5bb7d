#include "gpu/wire/request_check.h"

#include "gpu/filter/checks.h"
#include "gpu/lab/own_rungs.h"
#include "gpu/lvq/checks.h"
#include "gpu/tour/checks.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"
#include "gpu/wire/kinds.h"

namespace ks::wire {
namespace {

template <class Value>
void checkHeld(const char* place, const std::shared_ptr<const Value>& value, void (*check)(const Value&)) {
  checkThat(value != nullptr, place, "it is missing");
  checkPart(place, [&] { check(*value); });
}

void check(const DeviceChoice& device) {
  checkUpTo("device", device.kind, DeviceChoice::Kind::Cuda);
  checkWithin("device.index", device.index, {-1});
}

/// As a job words it. Whether a name is known, and suits the method, is for the job to say.
void checkValues(const Values& values, std::span<const Parameter* const> parameters) {
  for (const Parameter* parameter : parameters) {
    if (const auto given = values.find(parameter->name); given != values.end())
      parameter->validate(given->second);
  }
}

void checkTourValues(const Values& values) {
  checkValues(values, tour::kCommonParameters);
  for (const auto& method : tour::methods()) checkValues(values, method.info.parameters);
}

void check(const filter::BankSpec& bank) {
  checkPart("bank", [&] { filter::checkBankSpec(bank); });
  if (bank.taps) checkHeld("bank.taps", bank.taps, filter::checkBank);
}

/// What analysing and exporting have in common. The job cuts the range to the signal.
template <class Asked>
void checkFiltering(const Asked& request, const std::optional<filter::Range>& range) {
  constexpr Limits kSummable{-0x1p61, 0x1p61};
  checkHeld("signal", request.signal, filter::checkSignal);
  check(request.settings.device);
  checkValues(request.settings.values, filter::kParameters);
  check(request.bank);
  checkWithin("chunk_frames", request.chunkFrames, {0, 1 << 24});
  if (range) checkEach("range", std::array{range->first, range->count}, kSummable);
}

/// The job tells whether a model has the features of the samples.
template <class Asked>
void checkClassifying(const Asked& request) {
  checkHeld("dataset", request.dataset, lvq::checkDataset);
  checkHeld("model", request.model, lvq::checkModel);
}

void check(const Pace& pace) {
  if (pace.epochsPerSecond) checkWithin("epochs_per_second", *pace.epochsPerSecond, {1e-9, 1e9});
}

void check(const Until& until) {
  checkUpTo("until.kind", until.kind, Until::Kind::Epoch);
  checkWithin("until.value", until.value, {});
}

void check(const HoldHeat& hold) {
  if (hold.heat) checkWithin("heat", *hold.heat, kNotNegative);
}

void check(const tour::Watch& watch) {
  checkWithin("watch.chains", watch.chains, {0, tour::kChains.max});
}

void check(const TourRequest& request) {
  checkHeld("problem", request.problem, tour::checkProblem);
  check(request.settings.device);
  checkTourValues(request.settings.values);
  check(request.watch);
  check(HoldHeat{request.heat});
  if (!request.startOrder.empty())
    checkPermutation("start_order", request.startOrder, request.problem->size());
}

void check(const FilterRequest& request) {
  constexpr double kDayMs = 86'400'000;
  checkFiltering(request, request.scope.range);
  checkWithin("bins", request.scope.bins, kNotNegative);
  checkWithin("interval_ms", request.intervalMs, {0, kDayMs});
  if (request.spectrumChannel)
    checkWithin("spectrum_channel", *request.spectrumChannel, below(request.signal->channelCount()));
}

void check(const ExportRequest& request) {
  constexpr Limits kGain{-1000, 1000};
  checkFiltering(request, request.range);
  const filter::Gains& gains = request.gains;
  checkEach("gains", gains.bands, kGain, &filter::Gain::decibels);
  checkEach("gains", std::array{gains.below.decibels, gains.above.decibels, request.outputGainDb}, kGain);
}

void check(const TrainRequest& request) {
  checkHeld("dataset", request.dataset, lvq::checkDataset);
  check(request.settings.device);
  checkValues(request.settings.values, lvq::allParameters());
  check(request.pace);
}

void check(const ClassifyRequest& request) {
  checkClassifying(request);
  check(request.settings.device);
}

void check(const LadderRequest& request) {
  checkClassifying(request);
  check(request.device);
}

/// The model and the driver each read its texts for themselves.
void checkKernel(const warps::Kernel& kernel) {
  checkThat(std::ssize(kernel.source) <= warps::kMaxSourceBytes, "text", "it is too long");
  checkThat(std::ssize(kernel.ptx) <= warps::kMaxPtxBytes, "ptx", "it is too long");
  if (!kernel.exercise) return;
  checkThat(std::ssize(kernel.exercise->text) <= warps::kMaxSourceBytes, "exercise.text", "it is too long");
  checkThat(std::ssize(kernel.exercise->ptx) <= warps::kMaxPtxBytes, "exercise.ptx", "it is too long");
}

void check(const KernelRequest& request) {
  checkHeld("kernel", request.kernel, checkKernel);
  check(request.settings.device);
  checkValues(request.settings.values, std::array{&kDeadline});
  checkUpTo("on_card", request.onCard, KernelRequest::OnCard::Never);
}

void check(const CardRequest& request) {
  checkHeld("kernel", request.kernel, checkKernel);
  check(request.device);
  checkWithin("operations_per_term", request.operationsPerTerm, {0, 1e15});
}

void check(const lab::Subject& subject) {
  using namespace lab;
  if (subject.contest() == Contest::Tours) {
    checkHeld("input", subject.input.as<tour::Problem>(), tour::checkProblem);
    checkTourValues(subject.values);
  } else if (subject.contest() == Contest::Filtering) {
    checkHeld("input", subject.input.as<filter::Signal>(), filter::checkSignal);
    check(subject.bank);
  } else {
    checkHeld("input", subject.input.as<lvq::Dataset>(), lvq::checkDataset);
    checkValues(subject.values, lvq::allParameters());
  }
  checkValues(subject.values,
              std::array{&kCities, &kFrames, &kTaps, &kFftSize, &kSamples, &kRepeats, &kPatience});
  checkThat(std::ssize(subject.kernels) <= std::ptrdiff_t{kMostOwnKernels} * kMostKnobValues, "kernels",
            "there are too many");
  for (const auto& kernel : subject.kernels) checkHeld("kernels", kernel, checkKernel);
  if (!subject.model) return;
  checkThat(subject.contest() == Contest::Search, "model", "only a race on samples has one");
  checkHeld("model", subject.model, lvq::checkModel);
}

void check(const RaceRequest& request) {
  check(request.subject);
  check(request.device);
  if (request.knob == nullptr) return;
  const lab::Contest contest = request.subject.contest();
  const bool ofKernel = request.knob == lab::findKernelKnob(contest, request.knob->parameter->name);
  checkThat(ofKernel || std::ranges::count(lab::knobsFor(contest), request.knob) > 0, "sweep.parameter",
            "it is another workbench's");
  for (const double value : request.knobValues) request.knob->parameter->validate(value);
}

void check(const RungRequest& request) {
  check(request.subject);
  check(request.device);
  checkThat(request.subject.kernels.size() == 1, "kernels", "a rung has one");
}

void check(const CalibrateRequest& request) {
  check(request.device);
}

/// `find` gives a pointer for the one of the kinds that the value is of. A new kind needs its `check`.
template <class... Kinds, class Find>
void checkAs(std::type_identity<std::variant<Kinds...>> /*kinds*/, const char* what, const Find& find) {
  const auto checked = [](const auto* value) {
    if (value != nullptr) check(*value);
    return value != nullptr;
  };
  checkThat((checked(find(std::type_identity<Kinds>())) || ...), what,
            "it is of no kind that an engine takes");
}

}  // namespace

void checkRequest(const Request& request) {
  checkAs(std::type_identity<Requests>(), "request",
          [&]<class Asked>(std::type_identity<Asked>) { return request.as<Asked>(); });
}

void checkCommand(const Command& command) {
  checkAs(std::type_identity<Commands>(), "command",
          [&]<class Given>(std::type_identity<Given>) { return std::any_cast<Given>(&command); });
}

}  // namespace ks::wire
