// The side of card_jobs.h that starts the child, and never runs a user's code on a card itself.

#include <fmt/format.h>

#include "gpu/jobs/card_jobs.h"
#include "gpu/jobs/child_engine.h"
#include "gpu/jobs/warps_jobs.h"
#include "gpu/warps/card/card_timer.h"
#include "gpu/warps/card/linking.h"
#include "gpu/warps/exercise.h"

namespace ks {
namespace {

std::string onLine(int line) {
  return line > 0 ? fmt::format(" on line {}", line) : "";
}

std::string withoutFullStop(const std::string& sentence) {
  return sentence.ends_with('.') ? sentence.substr(0, sentence.size() - 1) : sentence;
}

/// The fault that has ended the launch, if one has.
const warps::Fault& gravestOf(const warps::Report& report) {
  return report.finished ? report.faults.front() : report.faults.back();
}

std::string findingOf(const warps::Fault& fault) {
  return fmt::format("the model finds a fault ({}){}", nameOf(fault.kind), onLine(fault.line));
}

/// Of one that has not passed.
std::string objectionOf(const warps::Result& model) {
  if (!model.ran()) {
    const auto first = std::ranges::find_if(model.diagnostics, &warps::Diagnostic::error);
    return fmt::format("there is an error{}: {}", onLine(first->line), withoutFullStop(first->message));
  }
  return model.report.faults.empty() ? "its output is wrong on the model"
                                     : findingOf(gravestOf(model.report));
}

CardRequest requestFor(const std::shared_ptr<const warps::Kernel>& kernel, const warps::Result& model,
                       const Device& card) {
  return {kernel,
          {DeviceChoice::Kind::Cuda, card.index},
          static_cast<double>(model.report.counts.operations) / warps::termsOf(model.launch.sizes)};
}

}  // namespace

warps::CardRun timeOnCard(const std::shared_ptr<const warps::Kernel>& kernel, const warps::Result& model,
                          const Device& card, double deadlineSeconds, const JobTools& tools) {
  warps::CardRun run{card};
  try {
    warps::linkForCard(kernel->ptx);
  } catch (const warps::Refusal& refusal) {
    return {card, refusal.what(), refusal.diagnostic().line};
  }
  // Its readings of memory are of another process, and its location is this job's already.
  const auto forward = [&tools](Update news) {
    news.location.reset();
    news.memory.clear();
    tools.mailbox.post([&news](Update& waiting) { waiting.add(std::move(news)); });
  };
  ChildEngine child(tools.stop);
  try {
    run = *child.run(requestFor(kernel, model, card), {kUserCodeStage, deadlineSeconds}, forward)
               .as<warps::CardRun>();
  } catch (const Error& error) {
    run.failure = withoutFullStop(error.what());
  }
  if (run.timed()) return run;
  if (!model.report.faults.empty()) {
    run.line = gravestOf(model.report).line;
    run.failure += "; " + findingOf(gravestOf(model.report));
  } else if (model.passed()) {
    run.failure += fmt::format("; the model finds no fault with {}", warps::sizesText(model.launch.sizes));
  }
  return run;
}

lab::Rung raceOnCard(const lab::Subject& subject, const std::optional<Device>& card,
                     std::string_view whyNoCard, Context& context) {
  const std::shared_ptr<const warps::Kernel>& kernel = subject.kernels.front();
  const warps::Result model = warps::examine(*kernel, context.stopToken());
  if (!model.passed()) throw Error(objectionOf(model));
  if (!card) throw Error(fmt::format("only a card can time it, and {}", whyNoCard));

  ChildEngine child(context.stopToken());
  const ChildEngine::Deadline deadline{kUserCodeStage, kDeadline.fallback.value()};
  const CardRequest check = requestFor(kernel, model, *card);
  const auto checked = child.run(check, deadline, [](const Update&) {}).as<warps::CardRun>();
  if (!checked->timed()) throw Error(checked->failure);

  // The child's clock starts when it says where it runs.
  double startMs = context.nowMs();
  const auto record = [&](const Update& news) {
    if (news.location) startMs = context.nowMs();
    for (Timing timing : news.timings) {
      timing.startMs += startMs;
      context.record(timing);
    }
  };
  return child.run(RungRequest{subject, check.device}, deadline, record).as<lab::Race>()->rungs.front();
}

}  // namespace ks
