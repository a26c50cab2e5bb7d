// Runs LKH 3 (3.0.9 or later) and Concorde's linkern, which each use one core. Their own clocks leave out
// parts of their set-up, so each length that they print is timed as it arrives here, from the program's
// start.

#include <fmt/format.h>

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "app/io/file.h"
#include "gpu/jobs/series.h"
#include "gpu/runtime/stopwatch.h"
#include "tests/bench/bench.h"
#include "tests/bench/instances.h"
#include "tests/bench/results.h"

namespace ks::bench {
namespace {

/// A peer that is told to stop at the limit has this long to print what it has.
constexpr double kGrace = 1.03;

/// A peer that has no tour at the limit is given this many times as long, and the table says so.
constexpr double kPatience = 6;

const char* weightType(tour::Rule rule) {
  if (rule == tour::Rule::RoundedEuclidean) return "EUC_2D";
  if (rule == tour::Rule::CeiledEuclidean) return "CEIL_2D";
  if (rule == tour::Rule::Geo) return "GEO";
  return rule == tour::Rule::Explicit ? "EXPLICIT" : nullptr;
}

std::string tsplibText(const tour::Problem& problem) {
  std::string text =
      fmt::format("NAME: shuffled\nTYPE: {}\nDIMENSION: {}\nEDGE_WEIGHT_TYPE: {}\n",
                  problem.isSymmetric() ? "TSP" : "ATSP", problem.size(), weightType(problem.rule));
  text += problem.matrix ? "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n" : "NODE_COORD_SECTION\n";
  for (int city = 0; city < problem.size(); ++city) {
    if (problem.matrix) {
      for (int to = 0; to < problem.size(); ++to) text += fmt::format("{:.0f} ", problem.distance(city, to));
    } else {
      const auto [x, y, z] = problem.cities[city];
      text +=
          fmt::format("{} {} {}", city + 1, problem.isGeographic() ? y : x, problem.isGeographic() ? x : y);
    }
    text += '\n';
  }
  return text + "EOF\n";
}

/// For coordinates, these are the settings that bring LKH soonest to a first tour.
std::string lkhParameters(const Instance& instance, const Run& run) {
  return fmt::format(
      "PROBLEM_FILE = cities.tsp\nSEED = {}\nRUNS = 1000000\nTOTAL_TIME_LIMIT = {}\nTRACE_LEVEL = 1\n{}",
      run.seed, run.limit,
      instance.problem.matrix
          ? ""
          : "CANDIDATE_SET_TYPE = DELAUNAY\nINITIAL_PERIOD = 100\nINITIAL_TOUR_ALGORITHM = GREEDY\n");
}

void save(const QString& path, const std::string& text) {
  app::OutputFile file(path);
  file.write(text);
  file.commit();
}

/// Notes the lengths that a process prints, until it has the optimum, ends, or runs out of time.
void follow(QProcess& process, const Instance& instance, Run& run) {
  // If its time runs out before it has a tour, LKH prints the largest 64-bit number, which has 19 digits.
  static const QRegularExpression kLength(R"((?:: Cost = |^Cost\.min = |Steps +Best: )(\d{1,18})\b)");
  const Stopwatch watch;
  const auto secondsLeft = [&] {
    return run.limit * (run.curve.empty() ? kPatience : kGrace) - watch.seconds();
  };
  double best = INFINITY;
  process.start();
  while (best > instance.reference && secondsLeft() > 0 &&
         process.waitForReadyRead(static_cast<int>(1e3 * secondsLeft()))) {
    while (process.canReadLine()) {
      const QRegularExpressionMatch match = kLength.match(process.readLine());
      if (match.hasMatch() && match.captured(1).toDouble() < best)
        run.note({watch.seconds(), instance.gapOf(best = match.captured(1).toDouble())});
    }
  }
  const bool failed =
      process.error() == QProcess::FailedToStart ||
      (process.state() == QProcess::NotRunning && process.exitCode() != 0 && best > instance.reference);
  if (!run.curve.empty()) run.curve.push_back({watch.seconds(), run.curve.back().gap});
  process.kill();
  process.waitForFinished();
  if (failed)
    throw Error(fmt::format("{} failed on {}: {}", process.program().toStdString(), instance.name,
                            process.error() == QProcess::FailedToStart
                                ? "it cannot be started"
                                : process.readAllStandardError().toStdString()));
  if (best < instance.reference)
    throw Error(
        fmt::format("{} claims {} for {}, which is below the optimum", run.solver, best, instance.name));
}

void runPeer(const std::string& path, bool isLkh, const Instance& instance, Run run, int seeds,
             const std::string& results) {
  const QTemporaryDir folder;
  if (!folder.isValid()) throw Error("cannot make a temporary folder");
  run.solver = isLkh ? "LKH, one core" : "linkern, one core";
  Series runs;
  for (run.seed = 1; run.seed <= seeds; ++run.seed) {
    save(folder.filePath("cities.tsp"), tsplibText(instance.shuffled(run.seed)));
    save(folder.filePath("lkh.par"), lkhParameters(instance, run));
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.setProgram(QFileInfo(QString::fromStdString(path)).absoluteFilePath());
    process.setArguments(isLkh ? QStringList{"lkh.par"}
                               : QStringList{"-s", QString::number(run.seed), "-R", "1000000000", "-t",
                                             QString::number(run.limit), "cities.tsp"});
    follow(process, instance, runs.emplace_back(run));
    if (runs.back().curve.empty()) {
      fmt::print("{:<9} {:<17} no tour in {} s\n", instance.name, run.solver, kPatience * run.limit);
      return;
    }
  }
  appendRuns(results, runs);
  fmt::print("{:<9} {:<17} {}\n", instance.name, run.solver, summary(runs));
  std::fflush(stdout);
}

}  // namespace

void benchPeers(const Device& cpu, const Peers& peers, const Names& only, int seeds,
                const std::string& results) {
  const std::vector<Case> cases = chooseCases(only);
  appendRuns(results, {});
  for (const Case& line : cases) {
    if (line.method != "auto") continue;
    const std::optional<Instance> instance = loadInstance(std::string(line.instance));
    if (!instance || weightType(instance->problem.rule) == nullptr) continue;
    const Run run{{}, cpu.label(), instance->name, "auto", instance->problem.size(), 0, peers.seconds};
    if (!peers.lkh.empty()) runPeer(peers.lkh, true, *instance, run, seeds, results);
    if (!peers.linkern.empty() && instance->problem.isSymmetric())
      runPeer(peers.linkern, false, *instance, run, seeds, results);
  }
}

}  // namespace ks::bench
