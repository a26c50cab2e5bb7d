// The classifier's figures: speed on MNIST beside the peers, memory over a long run, and accuracy.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QFile>
#include <numeric>

#include "app/lvq/formats/vector_file.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/lvq/methods.h"
#include "gpu/lvq/trainer.h"
#include "tests/bench/python_peers.h"

namespace ks::bench {
namespace {

using namespace lvq;
using Data = std::shared_ptr<const Dataset>;

/// Null if the file is not there.
Data readImages(const QString& folder) {
  app::Reading reading{folder + "/train-images-idx3-ubyte.gz"};
  if (QFile::exists(reading.path)) return std::make_shared<const Dataset>(app::readVectors(reading, {}));
  fmt::print("Skipping what needs {}.\n", reading.path.toStdString());
  return nullptr;
}

double residentMegabytes() {
  QFile status("/proc/self/status");
  if (!status.open(QIODevice::ReadOnly)) return NAN;
  return QString::fromLatin1(status.readAll()).section("VmRSS:", 1).section("kB", 0, 0).toDouble() / 1024;
}

std::string textOf(const Spread& ms) {
  return fmt::format("{:.4g} ms ({:.4g} to {:.4g})", ms.median, ms.low, ms.high);
}

class LvqBench {
 public:
  LvqBench(const DeviceList& devices, const DeviceChoice& choice, std::string python, Data data)
      : devices_(devices),
        python_(std::move(python)),
        data_(std::move(data)),
        placement_(placeRun(*data_, {choice}, devices)),
        method_(methods()[placement_.row]) {}

  void accuracy(Algorithm algorithm, int prototypes, int seeds) {
    std::vector<double> percents;
    std::vector<double> times;
    for (int seed = 1; seed <= seeds; ++seed) {
      const Stopwatch watch;
      const Snapshot last = train(algorithm, {{"prototypes", prototypes}, {"seed", seed}});
      times.push_back(1e3 * watch.seconds());
      percents.push_back(100 * last.point.test.value_or(Score()).accuracy);
    }
    const Spread percent = Spread::of(percents);
    fmt::print("  {:<7} {:>3}: {:.2f}% ({:.2f} to {:.2f}); the whole run {}\n", describe(algorithm).title,
               prototypes, percent.median, percent.low, percent.high, textOf(Spread::of(times)));
  }

  Spread epochs(Algorithm algorithm, int prototypes, int count) {
    constexpr int kRuns = 9;
    std::vector<double> times(kRuns);
    for (double& time : times)
      time = 1e3 * train(algorithm, {{"prototypes", prototypes}, {"epochs", count}}).point.seconds;
    const Spread spread = Spread::of(times);
    fmt::print("  {:<7} {:>3}, {:>2} epochs: {}\n", describe(algorithm).title, prototypes, count,
               textOf(spread));
    return spread;
  }

  /// Throws Error unless the peer ends the epoch on the same prototypes.
  void epochBesideNumPy() {
    const Spread ours = epochs(Algorithm::Glvq, 50, 1);
    Snapshot start = train(Algorithm::Glvq, {{"prototypes", 50}, {"epochs", 0}});
    start.plan.epochs = 1;
    Context context(placement_.device, ledger_);
    std::vector<int> order(data_->mainRows());
    std::iota(order.begin(), order.end(), 0);
    Random().shuffle(std::span(order));
    const Space space(context, *data_, start.model.scaling, order);
    const QStringList schedule{QString::number(start.plan.batch),
                               QString::number(start.plan.rate * space.spread(), 'g', 17),
                               QString::number(start.plan.steepness)};
    const std::vector<PeerRun> peers = runPeers("glvq", space, start.model, order, schedule);

    std::vector<Query> queries(order.size());
    std::ranges::transform(order, queries.begin(), [this](int row) {
      return Query{row, data_->labels[row]};
    });
    Model end = start.model;
    const auto engine = method_.make(context, {space, start.model, start.plan});
    engine->train(queries, 0);
    engine->read(end);
    const auto apart = [&end](const std::vector<float>& other) {
      return std::sqrt(std::transform_reduce(other.begin(), other.end(), end.prototypes.begin(), 0.0,
                                             std::plus(),
                                             [](double a, double b) { return (a - b) * (a - b); }));
    };
    for (const PeerRun& peer : peers) {
      const double share = peer.output.size() == end.prototypes.size()
                               ? apart(peer.output) / apart(start.model.prototypes)
                               : NAN;
      fmt::print("  {}: {}, {:.2f} times ours; its prototypes are {:.1e} of the way moved from ours\n",
                 peer.title, textOf(peer.milliseconds), peer.milliseconds.median / ours.median, share);
      if (!(share < 0.05)) throw Error("the peer does not do the same arithmetic");
    }
  }

  /// Throws Error if a rung's winners differ from the reference's. A peer's wrong winners are only counted.
  void ladder(int prototypes) {
    const Model model = train(Algorithm::Glvq, {{"prototypes", prototypes}}).model;
    Context context(placement_.device, ledger_);
    Mailbox mailbox([] {});
    const DeviceChoice choice = DeviceChoice::parse(placement_.device.id());
    const auto race = makeJob(LadderRequest{data_, share(model), choice},
                              {mailbox, ledger_, {}, [this](const DeviceChoice&) { return devices_; }});
    while (race->step()) continue;
    race->flush();
    const auto ladder = mailbox.take().value().result.as<Ladder>();

    const Space space(context, *data_, model.scaling);
    const std::vector<int> truth = winners(context, space, model, methods().back());
    const auto differing = [&truth](const auto& found) {
      return std::transform_reduce(truth.begin(), truth.end(), found.begin(), 0, std::plus(),
                                   std::not_equal_to<double>());
    };
    fmt::print(
        "The search for {} samples among {} prototypes, and the winners that are not the reference's\n",
        truth.size(), prototypes);
    std::size_t row = methods().size();
    for (const Rung& rung : ladder->rungs) {
      const Method<EngineFactory>& method = methods()[--row];
      if (!rung.unavailable.empty()) continue;
      const bool all = !method.info.traits.mostPairs && row + 1 < methods().size();
      const int wrong = all ? differing(winners(context, space, model, method)) : rung.differing;
      fmt::print("  {:<6} {:<9} {:.4g} ms{}; {} of {}\n", rung.device.id(), rung.method, rung.fullMs,
                 rung.rowsTimed < std::ssize(truth)
                     ? fmt::format(", extrapolated from {} samples", rung.rowsTimed)
                     : "",
                 wrong, all ? std::ssize(truth) : rung.compared);
      if (wrong > 0) throw Error("a rung finds other winners than the reference");
    }
    for (const PeerRun& peer : runPeers("search", space, model, {}, {})) {
      if (peer.output.size() != truth.size()) throw Error("the peer left out some winners");
      fmt::print("  {}: {}; {} of {}\n", peer.title, textOf(peer.milliseconds), differing(peer.output),
                 truth.size());
    }
  }

  void memory(Algorithm algorithm) {
    Context context(placement_.device, ledger_);
    Trainer trainer(context, data_, method_, {algorithm}, {{"epochs", 100}});
    for (const std::int64_t epoch : {2, 100}) {
      for (; trainer.seen() < epoch * trainer.plan().trainRows; context.clearTimings()) trainer.step();
      fmt::print("  {:<7} epoch {:>3}: {} bytes in the ledger, {} allocations so far, {:.2f} MB resident\n",
                 describe(algorithm).title, epoch, ledger_.liveBytes(), ledger_.allocationsEver(),
                 residentMegabytes());
    }
  }

 private:
  Snapshot train(Algorithm algorithm, const Values& values) {
    Context context(placement_.device, ledger_);
    Trainer trainer(context, data_, method_, {algorithm}, values);
    for (; !trainer.finished(); context.clearTimings()) trainer.step();
    return trainer.snapshot();
  }

  std::vector<int> winners(Context& context, const Space& space, const Model& model,
                           const Method<EngineFactory>& method) const {
    std::vector<Query> queries(data_->mainRows());
    for (int row = 0; row < data_->mainRows(); ++row) queries[row].row = row;
    std::vector<int> found(queries.size());
    const auto engine = method.make(context, {space, model});
    forEachPiece(queries, kMostQueries, [&](std::span<const Query> piece, int first) {
      engine->search(piece, std::span(found).subspan(first, piece.size()));
    });
    return found;
  }

  std::vector<PeerRun> runPeers(const QString& task, const Space& space, const Model& model,
                                const std::vector<int>& order, const QStringList& more) const {
    const QTemporaryDir folder;
    std::vector<std::vector<float>> samples(data_->mainRows(), std::vector<float>(space.features()));
    for (int row = 0; row < data_->mainRows(); ++row) space.load(row, samples[row].data());
    writeRows(folder.filePath("samples.f32"), samples);
    writeRows<float>(folder.filePath("prototypes.f32"), {model.prototypes});
    writeRows<int>(folder.filePath("labels.i32"), {data_->labels});
    writeRows<int>(folder.filePath("classes.i32"), {model.labels});
    writeRows<int>(folder.filePath("order.i32"), {order});
    const QString device = placement_.device.backend == Backend::Cuda ? "cuda" : "cpu";
    return runPythonPeers(python_, "lvq_peers.py", folder,
                          QStringList{task, device, QString::number(space.features())} + more);
  }

  const DeviceList& devices_;
  std::string python_;
  Data data_;
  Placement placement_;
  const Method<EngineFactory>& method_;
  Ledger ledger_;
};

}  // namespace

void benchLvq(const DeviceList& devices, const DeviceChoice& choice, const Names& parts, int seeds,
              const std::string& python) {
  const Names all{"search", "epochs", "memory", "accuracy"};
  for (const std::string& part : parts) {
    if (std::ranges::count(all, part) == 0)
      throw UsageError(fmt::format("the parts are {}", fmt::join(all, ", ")));
  }
  const auto wanted = [&parts](const char* part) {
    return parts.empty() || std::ranges::count(parts, part) > 0;
  };
  const Data mnist = readImages(qEnvironmentVariable("KERNELSCOPE_DATA", "KERNELSCOPE_DATA") + "/mnist");
  if (!mnist) return;
  LvqBench bench(devices, choice, python, mnist);
  if (wanted("search")) {
    for (const int prototypes : {50, 500}) bench.ladder(prototypes);
  }
  if (wanted("epochs")) {
    fmt::print("Training on MNIST, without set-up and scoring: median (range)\n");
    bench.epochs(Algorithm::Lvq1, 50, 1);
    for (const int prototypes : {50, 500}) bench.epochs(Algorithm::Glvq, prototypes, 10);
    if (choice.resolve(devices).backend == Backend::Cpu) bench.epochBesideNumPy();
  }
  if (wanted("memory")) {
    fmt::print("Memory\n");
    for (const Algorithm algorithm : {Algorithm::Glvq, Algorithm::Lvq1}) bench.memory(algorithm);
  }
  if (!wanted("accuracy")) return;
  for (const Data& data : {mnist, readImages(qEnvironmentVariable("KERNELSCOPE_FASHION",
                                                                  "/usr/share/datasets/fashion-mnist"))}) {
    if (!data) continue;
    fmt::print("Test accuracy on {}MNIST with the defaults: median (range) of {} seeds\n",
               data == mnist ? "" : "Fashion-", seeds);
    LvqBench on(devices, choice, python, data);
    for (int index = 0; index < std::ssize(algorithms()); ++index)
      on.accuracy(static_cast<Algorithm>(index), 50, seeds);
    on.accuracy(Algorithm::Glvq, 500, seeds);
  }
}

}  // namespace ks::bench
