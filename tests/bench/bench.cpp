// Measures the figures of docs/performance.md.

#include "tests/bench/bench.h"

#include <fmt/format.h>

#include <QCommandLineParser>

#include "app/io/file.h"
#include "gpu/jobs/series.h"
#include "gpu/runtime/probe.h"
#include "gpu/tour/parameters.h"
#include "tests/bench/results.h"

namespace ks::bench {
namespace {

constexpr const char* kUsage = R"(usage:
  bench tours  DEVICE [METHOD SECONDS INSTANCE...] [--seeds N] [--set PARAMETER=VALUE]...
      The gap to the optimum with the cities shuffled, and what each phase gained.
  bench table  DEVICE RESULTS [ROW|INSTANCE...] [--seeds N]
      The table's runs, with default settings. Each is added to the file RESULTS.
  bench peers  RESULTS [ROW|INSTANCE...] [--lkh PATH] [--linkern PATH] [--seeds N] [--seconds S]
      The same instances for those programs, 10 s each.
  bench report PLOT.svg RESULTS...
      Prints the table as Markdown, and plots the gap against time.
  bench filter DEVICE [SECONDS] [--python PATH]
      The classic bank on noise at 48 kHz, beside the peers that this Python has; then from file to levels.
  bench lvq    DEVICE [search|epochs|memory|accuracy]... [--seeds N] [--python PATH]
      The classifier on KERNELSCOPE_DATA/mnist, beside NumPy or PyTorch. Accuracy also takes Fashion-MNIST, from
      Debian's package or from the folder KERNELSCOPE_FASHION.
  bench playback cpu
      The time to render the sound again after a change of gain.
  bench warps  cpu [--seeds N]
      The warp model's speed on each starter, with all checks on and the reading of its PTX: the median of 10 N runs.
  bench stop   DEVICE [--seeds N]
      The time from Stop to the run's outcome, at 3 N moments.
  bench timing DEVICE [tour|short|long|search|GLVQ|LVQ1]... [--seeds N]
      What timing costs each method: N pairs of laps, with it and without.

An instance is uniform:N, or is in KERNELSCOPE_DATA/tsplib with its optimum in optima.csv there, or is
ch71009, sra104815 or ara238025 in KERNELSCOPE_DATA/large, as NAME.tsp.gz.
The rows are small, medium, large, huge, annealing, million, geo, matrix and directed.)";

Names namesFrom(const QStringList& words, int first) {
  Names names;
  for (const QString& word : words.mid(first)) names.push_back(word.toStdString());
  return names;
}

Values valuesOf(const QStringList& assignments) {
  Values values;
  for (const QString& assignment : assignments) {
    bool isNumber = false;
    values[assignment.section('=', 0, 0).toStdString()] = assignment.section('=', 1).toDouble(&isNumber);
    if (!isNumber) throw UsageError("--set takes PARAMETER=NUMBER");
  }
  return values;
}

void report(const QString& plotPath, const Names& results) {
  if (!plotPath.endsWith(".svg")) throw UsageError("the plot comes first, and its name ends in .svg");
  const std::vector<Series> all = readSeries(results);
  app::OutputFile plot(plotPath);
  plot.write(svgPlot(all));
  plot.commit();
  fmt::print("{}", markdownTable(all));
}

void runOnDevice(const QStringList& words, const Values& values, int seeds, const QString& python) {
  const DeviceList devices = probeDevices();
  const DeviceChoice choice = DeviceChoice::parse(words[1].toStdString());
  const Device& device = choice.resolve(devices);
  fmt::print("{}\n", device.label());

  if (words[0] == "tours" && (words.size() == 2 || words.size() > 4)) {
    const bool given = words.size() > 4;
    Settings settings{choice, given ? words[2].toStdString() : "auto", values};
    settings.values["seconds"] =
        given ? tour::kSeconds.parse(words[3].toStdString()) : (device.backend == Backend::Cuda ? 1 : 5);
    benchTours(devices, settings,
               given ? namesFrom(words, 4) : Names{"kroA100", "pcb442", "pr1002", "pr2392", "fnl4461"},
               seeds);
  } else if (words[0] == "table" && words.size() > 2) {
    benchTable(devices, {choice}, namesFrom(words, 3), seeds, words[2].toStdString());
  } else if (words[0] == "filter") {
    benchFilters(devices, choice, std::max(1.0, words.value(2, "600").toDouble()), python.toStdString());
  } else if (words[0] == "lvq") {
    benchLvq(devices, choice, namesFrom(words, 2), seeds, python.toStdString());
  } else if (words[0] == "stop") {
    benchStops(choice, device.backend, 3 * seeds);
  } else if (words[0] == "playback") {
    benchPlayback();
  } else if (words[0] == "warps") {
    benchWarps(10 * seeds);
  } else if (words[0] == "timing") {
    benchTiming(device, namesFrom(words, 2), seeds);
  } else {
    throw UsageError(kUsage);
  }
}

void run(const QStringList& arguments) {
  QCommandLineParser parser;
  for (const char* name : {"seeds", "set", "lkh", "linkern", "seconds"})
    parser.addOption({name, "", "value"});
  parser.addOption({"python", "", "value", "python3"});
  const QStringList words = parser.parse(arguments) ? parser.positionalArguments() : QStringList();
  if (words.size() < 2) throw UsageError(kUsage);
  if ((parser.isSet("set") && words[0] != "tours") || (parser.isSet("seconds") && words[0] != "peers"))
    throw UsageError("--set is only for tours, and --seconds only for peers");
  const int seeds = parser.isSet("seeds") ? parser.value("seeds").toInt() : kSeeds;
  if (seeds < 1) throw UsageError("--seeds takes a whole number from 1");

  if (words[0] == "report") {
    report(words[1], namesFrom(words, 2));
  } else if (words[0] == "peers") {
    const Peers peers{
        parser.value("lkh").toStdString(), parser.value("linkern").toStdString(),
        parser.isSet("seconds") ? tour::kSeconds.parse(parser.value("seconds").toStdString()) : 10};
    if (peers.lkh.empty() && peers.linkern.empty())
      throw UsageError("give --lkh PATH, --linkern PATH or both");
    benchPeers(probeDevices().cpu, peers, namesFrom(words, 2), seeds, words[1].toStdString());
  } else {
    runOnDevice(words, valuesOf(parser.values("set")), seeds, parser.value("python"));
  }
}

}  // namespace
}  // namespace ks::bench

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  try {
    ks::bench::run(QCoreApplication::arguments());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
