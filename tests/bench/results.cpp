#include "tests/bench/results.h"

#include <fmt/format.h>

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <cmath>

#include "gpu/jobs/messages.h"
#include "gpu/runtime/error.h"
#include "tests/bench/bench.h"
#include "tests/bench/instances.h"

namespace ks::bench {
namespace {

template <class Measure>
Spread spreadOf(std::span<const Run> runs, const Measure& measure) {
  std::vector<double> values(runs.size());
  std::transform(runs.begin(), runs.end(), values.begin(), measure);
  return Spread::of(values);
}

Spread gaps(std::span<const Run> runs) {
  return spreadOf(runs, [](const Run& run) { return run.curve.back().gap; });
}

double longest(std::span<const Run> runs) {
  return spreadOf(runs, [](const Run& run) { return run.curve.back().seconds; }).high;
}

QJsonObject toJson(const Run& run) {
  QJsonArray curve;
  for (const auto [seconds, gap] : run.curve) curve.append(QJsonArray{seconds, gap});
  return {{"solver", run.solver.c_str()},
          {"machine", run.machine.c_str()},
          {"instance", run.instance.c_str()},
          {"method", run.method.c_str()},
          {"cities", run.cities},
          {"seed", run.seed},
          {"limit", run.limit},
          {"curve", curve}};
}

Run fromJson(const QJsonObject& object) {
  const auto text = [&](const char* key) { return object[key].toString().toStdString(); };
  Run run{text("solver"),           text("machine"),        text("instance"),          text("method"),
          object["cities"].toInt(), object["seed"].toInt(), object["limit"].toDouble()};
  for (const QJsonValue point : object["curve"].toArray())
    run.curve.push_back({point[0].toDouble(), point[1].toDouble()});
  return run;
}

void merge(std::vector<Series>& all, const Run& run) {
  auto series = std::find_if(all.begin(), all.end(), [&](const Series& other) {
    return other[0].solver == run.solver && other[0].instance == run.instance &&
           other[0].method == run.method;
  });
  if (series == all.end()) series = all.emplace(series);
  std::erase_if(*series,
                [&](const Run& other) { return other.seed == run.seed || other.limit != run.limit; });
  series->push_back(run);
}

/// Only the optimum itself reads as 0.
std::string gapText(double gap) {
  if (gap == 0) return "0";
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(std::abs(gap))));
  return fmt::format("{:.{}f}", gap, std::max(0, decimals));
}

std::string cellOf(const Series& runs) {
  const Spread gap = gaps(runs);
  std::string cell = gapText(gap.median);
  if (gap.high != gap.median) cell += fmt::format(" ({})", gapText(gap.high));
  cell += fmt::format(" in {} s", runs[0].limit);
  if (longest(runs) > 1.05 * runs[0].limit) cell += fmt::format(", overrun to {:.3g} s", longest(runs));
  if (runs.size() != kSeeds) cell += fmt::format(", {} seed{}", runs.size(), runs.size() == 1 ? "" : "s");
  return cell;
}

}  // namespace

void Run::note(Progress point) {
  const auto slot = [](Progress at) { return std::floor(40 * std::log10(at.seconds)); };
  if (curve.size() > 1 && slot(curve.back()) == slot(point)) curve.pop_back();
  curve.push_back(point);
}

double medianGap(std::span<const Run> runs) {
  return gaps(runs).median;
}

std::string summary(std::span<const Run> runs) {
  std::string each;
  for (const Run& run : runs) each += fmt::format(" {:.4f}", run.curve.back().gap);
  return fmt::format("gap {:.4f}% ({})  longest {:.3f} s  first tour {:.3f} s", medianGap(runs),
                     each.substr(1), longest(runs),
                     spreadOf(runs, [](const Run& run) { return run.curve.front().seconds; }).high);
}

void appendRuns(const std::string& path, std::span<const Run> runs) {
  QByteArray lines;
  for (const Run& run : runs) lines += QJsonDocument(toJson(run)).toJson(QJsonDocument::Compact) + '\n';
  QFile file(QString::fromStdString(path));
  if (!file.open(QIODevice::Append) || file.write(lines) != lines.size() || !file.flush())
    throw Error(fmt::format("{}: {}", path, file.errorString().toStdString()));
}

std::vector<Series> readSeries(std::span<const std::string> paths) {
  std::vector<Series> all;
  for (const std::string& path : paths) {
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
      throw Error(fmt::format("{}: {}", path, file.errorString().toStdString()));
    for (int line = 1; !file.atEnd(); ++line) {
      const Run run = fromJson(QJsonDocument::fromJson(file.readLine()).object());
      if (run.curve.empty()) throw Error(fmt::format("{}, line {}: this is not a run's result", path, line));
      merge(all, run);
    }
  }
  if (all.empty()) throw Error("the files hold no results");
  return all;
}

std::vector<std::string> solversOf(std::span<const Series> all) {
  std::vector<std::string> solvers;
  for (const Series& runs : all) {
    if (std::count(solvers.begin(), solvers.end(), runs[0].solver) == 0) solvers.push_back(runs[0].solver);
  }
  return solvers;
}

std::string markdownTable(std::span<const Series> all) {
  const std::vector<std::string> solvers = solversOf(all);
  std::string table = "| Instance |";
  for (const std::string& solver : solvers) table += fmt::format(" {} |", solver);
  table += "\n|---|";
  for (std::size_t column = 0; column < solvers.size(); ++column) table += "---|";
  table += '\n';

  for (const Case& line : allCases()) {
    std::string cells;
    bool measured = false;
    for (const std::string& solver : solvers) {
      const auto runs = std::find_if(all.begin(), all.end(), [&](const Series& other) {
        return other[0].solver == solver && other[0].instance == line.instance &&
               other[0].method == line.method;
      });
      measured = measured || runs != all.end();
      cells += fmt::format(" {} |", runs == all.end() ? "–" : cellOf(*runs));
    }
    const std::string method = line.method == "auto" ? "" : fmt::format(", `{}`", line.method);
    if (measured) table += fmt::format("| {}{} |{}\n", line.instance, method, cells);
  }
  return table;
}

}  // namespace ks::bench
