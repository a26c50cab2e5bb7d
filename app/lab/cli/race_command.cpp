#include "app/lab/cli/race_command.h"

#include <fmt/format.h>

#include <QJsonArray>

#include "app/cli/workbench_command.h"
#include "app/io/wording.h"
#include "app/lab/own_kernels.h"
#include "app/warps/workbench.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/lab/own_rungs.h"

namespace ks::app {
namespace {

using lab::Contest;

QJsonValue jsonOf(const std::optional<double>& number) {
  return number && std::isfinite(*number) ? QJsonValue(*number) : QJsonValue();
}

QJsonValue jsonOf(const std::optional<lab::Spread>& spread) {
  if (!spread) return {};
  return QJsonObject{{"median", spread->median}, {"low", spread->low}, {"high", spread->high}};
}

QJsonObject jsonOf(const lab::Race& race, const lab::Rung& rung) {
  QJsonObject json{{"method", textOf(rung.method)},
                   {"one_thread", rung.oneThread},
                   {"device", textOf(rung.device.label())},
                   {"device_id", textOf(rung.device.id())},
                   {"unavailable", rung.ran() ? QJsonValue() : textOf(rung.unavailable)}};
  if (!rung.ran()) return json;
  json["repeats"] = static_cast<int>(rung.laps.size());
  json["share"] = rung.share;
  json["extrapolated"] = rung.share < 1;
  json["setup_ms"] = rung.setUpMs;
  json["ms"] = jsonOf(rung.ms);
  json["kernel_ms"] = jsonOf(rung.kernelMs);
  json["speedup"] = jsonOf(rung.speedUp);
  json["difference"] = jsonOf(rung.difference);
  json["kernels"] = kernelsJson(rung.kernels, rung.device);
  if (race.contest == Contest::Training) json["accuracy"] = jsonOf(rung.quality);
  if (race.contest != Contest::Tours) return json;

  json["reached_target"] = rung.arrived;
  json["length"] = jsonOf(rung.quality);
  json["moves_per_second"] = jsonOf(rung.movesPerSecond);
  json["run_ms"] = jsonOf(measured(rung, lab::Measure::Time));
  QJsonArray curve;
  const std::vector<lab::Mark>& marks = rung.laps.front().marks;
  for (std::size_t index = 0; index < marks.size(); ++index) {
    if (index == 0 || index + 1 == marks.size() || marks[index].value < marks[index - 1].value)
      curve.append(QJsonArray{marks[index].ms, marks[index].value});
  }
  json["curve"] = curve;
  return json;
}

QJsonObject jsonOf(const lab::Race& race) {
  QJsonArray rungs;
  for (const lab::Rung& rung : race.rungs) rungs.append(jsonOf(race, rung));
  QJsonObject json{{"job", textOf(race.job)}, {"rungs", rungs}};
  if (race.targetLength) json["target_length"] = *race.targetLength;
  return json;
}

/// At least three digits, and no exponent.
std::string figure(double value, std::string_view mark = "") {
  const int decimals = value == 0 ? 0 : 2 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{}{:.{}f}", mark, value, std::clamp(decimals, 0, 9));
}

std::string lineOf(const lab::Race& race, const lab::Rung& rung) {
  std::string line = fmt::format("{:<15} {:<7}", rung.title(), rung.device.id());
  if (!rung.ran()) return line + "did not run: " + rung.unavailable + "\n";
  const char* mark = !rung.arrived ? ">" : (rung.share < 1 ? "~" : "");
  line += fmt::format("{:>10} {:>19} {:>11} {:>9}  ", figure(rung.ms.median, mark),
                      figure(rung.ms.low) + " to " + figure(rung.ms.high), figure(rung.kernelMs.median, mark),
                      rung.speedUp ? figure(*rung.speedUp) : "-");
  if (race.contest == Contest::Tours) {
    line += fmt::format("{:.6g} (+{:.2f}%), {} M moves/s", rung.quality->median,
                        100 * rung.difference.value_or(0), figure(rung.movesPerSecond->median / 1e6));
  } else {
    line += race.contest == Contest::Search ? fmt::format("{:.3g}%", 100 * *rung.difference)
                                            : fmt::format("{:.1e}", *rung.difference);
  }
  return line + (rung.share < 1 ? fmt::format("  (ran on {:.2g}%)\n", 100 * rung.share) : "\n");
}

std::string devicesOf(const lab::Race& race) {
  if (race.card) return fmt::format("Measured on {} and {}.\n", race.cpu.label(), race.card->label());
  return fmt::format("Measured on {}. The CUDA rungs did not run: {}.\n", race.cpu.label(), race.whyNoCard);
}

constexpr const char* kOnAPart =
    "~ is too slow for the whole job: it ran on a part, and its time is extrapolated.\n";

std::string tableOf(const lab::Race& race) {
  constexpr std::array kDifferences{"Length (above the best)", "Largest error", "Winners that differ"};
  std::string text = fmt::format("{}: {}\n{}\n{:<16}{:<7}{:>10} {:>19} {:>11} {:>9}  {}\n", race.input,
                                 race.job, devicesOf(race), "Method", "Device", "Median ms", "Spread",
                                 "Kernels ms", "Speed-up", kDifferences[static_cast<int>(race.contest)]);
  for (const lab::Rung& rung : race.rungs) text += lineOf(race, rung);
  text += "\nThe median includes transfers, launches and waits; the kernels' time leaves them out.\n";
  if (race.targetLength) {
    text += fmt::format(
        "Times are to the first tour of at most {:.6g}, which is {:g}% above the race's best; > did not get "
        "there.\n",
        *race.targetLength, 100 * lab::kTourTolerance);
  }
  const bool parts = std::ranges::any_of(race.rungs, [](const lab::Rung& rung) { return rung.share < 1; });
  return parts ? text + kOnAPart : text;
}

std::string tableOf(const lab::Sweep& sweep, lab::Measure measure) {
  const bool tours = sweep.knob->contest == Contest::Tours;
  const std::array titles{"Median time in ms", "Kernels alone, in ms", "Millions of moves a second",
                          tours ? "Tour length" : "Accuracy in %"};
  const std::array factors{1.0, 1.0, 1e-6, tours ? 1.0 : 100.0};
  const auto kind = static_cast<int>(measure);
  std::string text = fmt::format("\n{}\n{:<23}", titles[kind], sweep.knob->parameter->name);
  for (const double value : std::span(sweep.values).first(sweep.races.size()))
    text += fmt::format(" {:>9}", value);
  for (std::size_t index = 0; index < sweep.races.front().rungs.size(); ++index) {
    const lab::Rung& first = sweep.races.front().rungs[index];
    text += fmt::format("\n{:<15} {:<7}", first.title(), first.device.id());
    for (const lab::Race& race : sweep.races) {
      const std::optional<lab::Spread> spread = measured(race.rungs[index], measure);
      text += fmt::format(
          " {:>9}",
          spread ? figure(factors[kind] * spread->median, race.rungs[index].share < 1 ? "~" : "") : "-");
    }
  }
  return text + "\n";
}

Report reportOf(const lab::Sweep& sweep) {
  const lab::Race& first = sweep.races.front();
  Report report{.text = fmt::format("{}: {}\n{}", first.input, sweep.knob->question, devicesOf(first))};
  for (const lab::Measure measure : lab::measuresOf(sweep.knob->contest))
    report.text += tableOf(sweep, measure);
  if (report.text.find(" ~") != std::string::npos) report.text += std::string("\n") + kOnAPart;

  QJsonArray points;
  for (std::size_t index = 0; index < sweep.races.size(); ++index) {
    QJsonObject point = jsonOf(sweep.races[index]);
    point["value"] = sweep.values[index];
    points.append(point);
    for (const lab::Rung& rung : sweep.races[index].rungs) {
      if (rung.ran()) continue;
      report.text += fmt::format("At {}, {} on {} did not run: {}\n", sweep.values[index], rung.title(),
                                 rung.device.id(), rung.unavailable);
    }
  }
  QJsonArray crossovers;
  for (const lab::Crossover& crossover : lab::crossoversOf(sweep)) {
    const lab::Rung& winner = first.rungs[crossover.winner];
    const std::string& loser = first.rungs[crossover.loser].method;
    crossovers.append(QJsonObject{{"device_id", textOf(winner.device.id())},
                                  {"winner", textOf(winner.method)},
                                  {"loser", textOf(loser)},
                                  {"value", crossover.value},
                                  {"from_the_start", crossover.fromTheStart}});
    report.text +=
        fmt::format(fmt::runtime(crossover.fromTheStart ? "On {}, {} is ahead of {} from {:.0f} taps on.\n"
                                                        : "On {}, {} overtakes {} at about {:.0f} taps.\n"),
                    winner.device.id(), winner.method, loser, crossover.value);
  }
  report.json = {
      {"parameter", textOf(sweep.knob->parameter->name)}, {"points", points}, {"crossovers", crossovers}};
  return report;
}

/// Returns warnings.
Messages addKernelsOf(const Invocation& call, lab::Subject& subject) {
  lab::Subject given;
  Messages warnings = call.commandOf(warpsWorkbench()).equip(given);
  const Contest contest = call.knob != nullptr ? call.knob->contest : call.source.workbench->contest;
  for (const auto& kernel : given.kernels) {
    lab::checkEntrant(*kernel, contest);
    addVersion(subject.kernels, *kernel);
  }
  return warnings;
}

/// A kernel that was asked for has to run; in a sweep, at some value.
void requireKernels(Report& report, const OwnKernels& kernels, std::span<const lab::Race> races) {
  for (const auto& kernel : kernels) {
    std::vector<const lab::Rung*> own;
    for (const lab::Race& race : races) {
      const auto rung = std::ranges::find(race.rungs, kernel->name, &lab::Rung::method);
      if (rung != race.rungs.end()) own.push_back(&*rung);
    }
    if (!own.empty() && std::ranges::none_of(own, &lab::Rung::ran))
      report.addFailure(fmt::format("{} did not run: {}", kernel->name, own.front()->unavailable));
  }
}

}  // namespace

Report runRace(Terminal& terminal, const Invocation& call) {
  lab::Subject subject{.values = call.settings.values};
  Messages warnings = call.commandOf(call.source.workbench).equip(subject);
  std::ranges::move(addKernelsOf(call, subject), std::back_inserter(warnings));
  RaceRequest request{subject, call.settings.device, call.methods, call.knob, call.knobValues};
  if (call.knob != nullptr && !lab::nameInSource(*call.knob).empty())
    terminal.work([&request](Context& context) { request = withVariants(request, context.stopToken()); });
  RunLog load = terminal.load(call.source);
  terminal.warn(warnings, load.warnings);
  request.subject.input = load.snapshot<Loaded>()->input;
  RunLog run = terminal.runAsFarAsItGoes(request);
  const auto sweep = run.snapshot<lab::Sweep>();
  const std::span<const lab::Race> races =
      sweep ? sweep->races : std::span(run.snapshot<lab::Race>().get(), 1);
  const Outcome& outcome = run.outcome.value();
  if (std::ranges::none_of(
          races, [](const lab::Race& each) { return std::ranges::any_of(each.rungs, &lab::Rung::ran); })) {
    if (outcome.kind == Outcome::Kind::Cancelled) throw Cancelled();
    if (outcome.kind == Outcome::Kind::Failed) throw Error(outcome.message);
    throw Error(races.empty() || races.front().rungs.empty() ? "the engine ran no method"
                                                             : races.front().rungs.front().unavailable);
  }
  const lab::Race& race = races.front();

  Report report = sweep ? reportOf(*sweep) : Report{jsonOf(race), tableOf(race)};
  report.failure = inTerminalWords(outcome.failure());
  requireKernels(report, subject.kernels, races);
  report.json["input"] = textOf(race.input);
  report.json["device"] = textOf(run.location->device.label());
  report.json["why_no_cuda"] = race.card ? QJsonValue() : textOf(race.whyNoCard);
  run.location.reset();  // its kernels are listed by rung
  addCommon(report, load, run);
  return report;
}

}  // namespace ks::app
