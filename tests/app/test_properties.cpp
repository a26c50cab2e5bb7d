// What must hold for any input, tried on seeded random ones. A failure names its seed.

#include <numeric>

#include "app/filter/formats/audio_writer.h"
#include "app/filter/formats/bank_file.h"
#include "app/io/text.h"
#include "app/lvq/formats/model_file.h"
#include "app/storage/recording.h"
#include "app/storage/workspace.h"
#include "app/tour/formats/city_writer.h"
#include "app/tour/formats/tour_export.h"
#include "app/tour/formats/tour_file.h"
#include "gpu/filter/analysis.h"
#include "gpu/filter/methods.h"
#include "gpu/filter/overview.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "gpu/runtime/probe.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/solver.h"
#include "tests/support/vectors.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;
using tour::Rule;

#define KS_HOLDS(...) QVERIFY2((__VA_ARGS__), qPrintable(QString("seed %1").arg(seed)))

namespace {

constexpr int kRules = static_cast<int>(Rule::Explicit) + 1;

std::string randomName(Random& random, int number) {
  static const std::array kPieces{" x", ",", ";", "\"", "'", "<b>", "&", "\\", "#", "é", "音", "😀", "1.5"};
  std::string name = "n" + std::to_string(number) + "_";
  for (int count = random.below(4); count > 0; --count) name += kPieces[random.below(kPieces.size())];
  return name;
}

std::vector<int> randomOrder(Random& random, int size) {
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(std::span(order));
  return order;
}

tour::Problem randomCities(Random& random, Rule rule) {
  tour::Problem problem{"random", rule};
  const int size = 1 + random.below(random.below(4) == 0 ? 6 : 60);
  const double reach = problem.isGeographic() ? 80 : std::pow(10, 1 + 5 * random.uniform());
  const bool solid = (rule == Rule::RoundedEuclidean || rule == Rule::Manhattan || rule == Rule::Maximum) &&
                     random.below(2) == 0;
  const auto coordinate = [&] { return reach * (2 * random.uniform() - 1); };
  for (int city = 0; city < size; ++city) {
    const tour::City fresh{2 * coordinate(), coordinate(), solid ? coordinate() : 0};
    problem.cities.push_back(city > 0 && random.below(10) == 0 ? problem.cities[random.below(city)] : fresh);
    problem.names.push_back(randomName(random, city));
  }
  return problem;
}

/// With a route and fixed edges that some tour has.
tour::Problem randomProblem(Random& random, Rule rule, bool symmetric) {
  tour::Problem problem = randomCities(random, rule);
  const int size = problem.size();
  if (rule == Rule::Explicit) {
    const double unit = random.below(2) == 0 ? 1 : 0.37;
    std::vector<double> weights(static_cast<std::size_t>(size) * size);
    for (int cell = 0; cell < size * size; ++cell) {
      const int mirror = cell % size * size + cell / size;
      weights[cell] = symmetric && mirror < cell ? weights[mirror] : unit * random.below(1000);
    }
    problem.matrix = std::make_shared<const tour::Matrix>(size, std::move(weights));
  }
  const std::vector<int> order = randomOrder(random, size);
  problem.route.open = random.below(2) == 0;
  if (random.below(2) == 0) problem.route.start = order.front();
  if (problem.route.open && size > 1 && random.below(2) == 0) problem.route.end = order.back();
  for (int at = 1; at < size; ++at) {
    if (random.below(15) == 0) problem.fixedEdges.push_back({order[at - 1], order[at]});
  }
  return problem;
}

/// From TSPLIB's definitions, and not through the code under test.
double legOf(const tour::Problem& problem, int from, int to) {
  const tour::City a = problem.cities[from];
  const tour::City b = problem.cities[to];
  const auto [dx, dy, dz] = std::array{std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)};
  const auto arc = [&](auto radians) {
    const auto haversine = [](double angle) { return std::pow(std::sin(angle / 2), 2); };
    return 2 * std::asin(std::sqrt(haversine(radians(a.y) - radians(b.y)) +
                                   std::cos(radians(a.y)) * std::cos(radians(b.y)) *
                                       haversine(radians(a.x) - radians(b.x))));
  };
  const auto ofDegrees = [](double angle) { return angle * std::acos(-1) / 180; };
  const auto ofMinutes = [](double angle) {
    return 3.141592 * (std::trunc(angle) + 5 * (angle - std::trunc(angle)) / 3) / 180;
  };
  if (from == to) return 0;
  if (problem.matrix) return (*problem.matrix)(from, to);
  if (problem.rule == Rule::GreatCircle) return 6371.0088 * arc(ofDegrees);
  if (problem.rule == Rule::Geo) return std::floor(6378.388 * arc(ofMinutes) + 1);
  if (problem.rule == Rule::Manhattan) return std::round(dx + dy + dz);
  if (problem.rule == Rule::Maximum) return std::round(std::max({dx, dy, dz}));
  const double straight = std::hypot(dx, dy, dz);
  if (problem.rule == Rule::Att) return std::ceil(straight / std::sqrt(10));
  if (problem.rule == Rule::CeiledEuclidean) return std::ceil(straight);
  return problem.rule == Rule::RoundedEuclidean ? std::round(straight) : straight;
}

/// Its samples are whole steps of 16 bits.
filter::Signal randomSignal(Random& random, int channels, int frames) {
  filter::Signal signal{"random", 8000 + random.below(40'000),
                        std::vector(channels, std::vector<float>(frames))};
  for (std::vector<float>& channel : signal.channels) {
    for (float& sample : channel) sample = static_cast<float>(random.below(65536) - 32768) / 32768;
  }
  return signal;
}

/// Each band's largest tap is in its middle, where a reader would put it.
filter::Bank randomBank(Random& random, int sampleRate) {
  filter::Bank bank{"random", sampleRate, std::vector<filter::Band>(1 + random.below(3))};
  for (filter::Band& band : bank.bands) {
    band.taps.resize(7 + 2 * random.below(random.below(2) == 0 ? 5 : 150));
    for (double& tap : band.taps)
      tap = static_cast<float>((random.uniform() - 0.5) / std::sqrt(band.taps.size()));
    band.taps[band.half()] = 0.5;
  }
  return bank;
}

/// All bands' samples, one band after the other.
std::vector<float> filtered(int method, const filter::Signal& signal, const filter::Bank& bank,
                            int chunkFrames) {
  std::vector<std::vector<float>> bands(bank.size());
  const auto write = [&bands](int band, std::span<const float> frames) {
    bands[band].insert(bands[band].end(), frames.begin(), frames.end());
  };
  Rig rig(filter::methods()[method].info.backend);
  filter::Analysis analysis(
      rig.context, signal, std::make_shared<filter::Overview>(planOverview(signal, bank)),
      *filter::methods()[method].make,
      {.mix = filter::Mix{std::vector(bands.size(), 1.0), {}, write}, .chunkFrames = chunkFrames});
  for (; !analysis.finished(); rig.context.clearTimings()) analysis.step();
  std::vector<float> all;
  for (const std::vector<float>& band : bands) all.insert(all.end(), band.begin(), band.end());
  return all;
}

lvq::Dataset randomDataset(Random& random) {
  lvq::Dataset dataset = clusters(5 + random.below(40), 1 + random.below(9), 2 + random.below(3));
  if (random.below(2) == 0) dataset = asImages(dataset);
  for (int number = 0; std::string & name : dataset.schema.classNames) name = randomName(random, number++);
  for (int number = 0; number < dataset.schema.features; ++number)
    dataset.schema.featureNames.push_back(randomName(random, number));
  dataset.testRows = random.below(3);
  return dataset;
}

bool same(const tour::Problem& one, const tour::Problem& other) {
  if (one.rule != other.rule || one.cities != other.cities || one.fixedEdges != other.fixedEdges)
    return false;
  for (int cell = 0; one.matrix && cell < one.size() * one.size(); ++cell) {
    if (one.distance(cell / one.size(), cell % one.size()) !=
        other.distance(cell / one.size(), cell % one.size()))
      return false;
  }
  return true;
}

bool same(const Input& one, const Input& other) {
  if (const auto problem = one.as<tour::Problem>()) {
    const tour::Problem& twin = *other.as<tour::Problem>();
    return same(*problem, twin) && problem->names == twin.names && problem->route == twin.route;
  }
  if (const auto signal = one.as<filter::Signal>()) {
    const filter::Signal& twin = *other.as<filter::Signal>();
    return signal->channels == twin.channels && signal->sampleRate == twin.sampleRate;
  }
  const auto fields = [](const lvq::Dataset& set) {
    return std::tie(set.schema, set.bytes, set.numbers, set.labels, set.testRows);
  };
  return fields(*one.as<lvq::Dataset>()) == fields(*other.as<lvq::Dataset>());
}

}  // namespace

class TestProperties : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private Q_SLOTS:
  void aTourIsAPermutationWithTheStatedLength_data() { addMethodRows(infosOf(tour::methods())); }
  void aTourIsAPermutationWithTheStatedLength() {
    QFETCH(const int, row);
    const auto& method = tour::methods()[row];
    KS_SKIP_WITHOUT(method.info.backend);
    for (int seed = 0; seed < 3 * kRules; ++seed) {
      Random random(seed, row);
      const bool symmetric = seed < kRules || method.info.name == "textbook";
      const tour::Problem problem = randomProblem(random, static_cast<Rule>(seed % kRules), symmetric);
      Rig rig(method.info.backend);
      tour::Solver solver(rig.context, problem, *method.make,
                          {{"steps", 2}, {"chains", 4}, {"blocks", 2}, {"bound", 0}, {"seed", seed}});
      for (; !solver.finished(); rig.context.clearTimings()) solver.step();
      const tour::Snapshot best = solver.snapshot();
      const std::vector<int>& order = best.order;
      KS_HOLDS(isPermutation(order, problem.size()));

      double length = 0;
      std::vector<int> next(order.size(), -1);
      for (std::size_t at = 0; at + (problem.route.open ? 1 : 0) < order.size(); ++at) {
        next[order[at]] = order[(at + 1) % order.size()];
        length += legOf(problem, order[at], next[order[at]]);
      }
      KS_HOLDS(std::abs(best.length - length) <= 1e-9 * length);
      KS_HOLDS(problem.route.start.value_or(order.front()) == order.front());
      KS_HOLDS(problem.route.end.value_or(order.back()) == order.back());
      for (const auto [from, to] : problem.fixedEdges)
        KS_HOLDS(next[from] == to || (problem.isSymmetric() && next[to] == from));
    }
  }

  void filteringIsLinearWhateverTheChunks_data() { addMethodRows(infosOf(filter::methods())); }
  void filteringIsLinearWhateverTheChunks() {
    QFETCH(const int, row);
    KS_SKIP_WITHOUT(filter::methods()[row].info.backend);
    constexpr double kTolerance = 2e-5;
    for (int seed = 0; seed < 6; ++seed) {
      Random random(seed, row);
      const int frames = 1 + random.below(seed == 0 ? 5 : 4000);
      const filter::Signal one = randomSignal(random, 1 + random.below(3), frames);
      const filter::Signal other = randomSignal(random, one.channelCount(), frames);
      const filter::Bank bank = randomBank(random, one.sampleRate);
      const auto [a, b] = std::array{2 * random.uniform() - 1, 2 * random.uniform() - 1};
      const auto blend = [a = a, b = b](float x, float y) { return static_cast<float>(a * x + b * y); };
      filter::Signal sum = one;
      for (int channel = 0; channel < one.channelCount(); ++channel)
        std::ranges::transform(one.channels[channel], other.channels[channel], sum.channels[channel].begin(),
                               blend);

      const std::vector<float> whole = filtered(row, one, bank, frames);
      const std::vector<float> chunked = filtered(row, one, bank, 1 + random.below(frames));
      std::vector<float> blended = filtered(row, other, bank, 1 + random.below(frames));
      std::ranges::transform(whole, blended, blended.begin(), blend);
      const auto near = [](float x, float y) { return std::abs(x - y) <= kTolerance; };
      KS_HOLDS(std::ssize(whole) == std::int64_t{frames} * one.channelCount() * bank.size());
      KS_HOLDS(std::ranges::max(whole) - std::ranges::min(whole) > 1000 * kTolerance || whole.size() == 1);
      KS_HOLDS(std::ranges::equal(chunked, whole, near));
      KS_HOLDS(std::ranges::equal(filtered(row, sum, bank, 1 + random.below(frames)), blended, near));
    }
  }

  void savedCitiesAndToursAreLoaded() {
    for (int seed = 0; seed < 3 * (kRules - 1); ++seed) {
      Random random(seed);
      const tour::Problem problem = randomCities(random, static_cast<Rule>(seed % (kRules - 1)));
      const QString path = folder_.filePath(QString("cities") + citySuffix(problem));
      writeCities(path, problem);
      KS_HOLDS(same(*readCities(path), problem));

      const std::vector<int> order = randomOrder(random, problem.size());
      Reading reading{folder_.filePath("best.tour")};
      exportTour(reading.path, problem, order);
      KS_HOLDS(readTourFile(reading, readText(reading), problem).order == order);
      if (problem.rule == Rule::Geo) continue;  // its minutes are exported as degrees
      for (const QString name : {"tour.csv", "tour.geojson", "tour.gpx"}) {
        if (!tourFormatOf(name).suits(problem)) continue;
        exportTour(folder_.filePath(name), problem, order);
        const auto back = readCities(folder_.filePath(name));
        KS_HOLDS(back->size() == problem.size());
        for (int at = 0; at < problem.size(); ++at) {
          const tour::City city = problem.cities[order[at]];
          const double moved = std::hypot(back->cities[at].x - city.x, back->cities[at].y - city.y);
          KS_HOLDS(moved <= (name.endsWith("gpx") ? 1e-8 : 0));  // which has eight decimals
          KS_HOLDS(back->label(at) == problem.names[order[at]]);
        }
      }
    }
  }

  void savedAudioIsLoaded() {
    using enum AudioFormat::Depth;
    const std::array<std::pair<const char*, AudioFormat::Depth>, 5> kinds{
        {{"a.wav", Float}, {"a.wav", Int24}, {"a.wav", Int16}, {"a.flac", Int24}, {"a.flac", Int16}}};
    for (int seed = 0; seed < 15; ++seed) {
      Random random(seed);
      const filter::Signal signal = randomSignal(random, 1 + random.below(8), 1 + random.below(5000));
      const auto [name, depth] = kinds[seed % kinds.size()];
      const QString path = folder_.filePath(name);
      AudioWriter writer(path, AudioFormat::of(path, depth, false),
                         {signal.sampleRate, signal.channelCount(), signal.frames()});
      std::vector<float> interleaved;
      for (int frame = 0; frame < signal.frames(); ++frame) {
        for (const std::vector<float>& channel : signal.channels) interleaved.push_back(channel[frame]);
      }
      writer.write(interleaved);
      writer.commit();
      KS_HOLDS(same(readSound(path), std::make_shared<const filter::Signal>(signal)));
    }
  }

  void savedBanksAndTapsAreLoaded() {
    for (int seed = 0; seed < 9; ++seed) {
      Random random(seed);
      filter::BankSpec custom{.kind = filter::BankSpec::Kind::Custom, .title = "bank"};
      for (int band = 0; band <= seed; ++band) {
        const double low = band == 0 ? 0 : 2000 * (band + random.uniform());
        custom.bands.push_back({low, random.below(5) == 0 ? INFINITY : low + 1 + 5000 * random.uniform(),
                                static_cast<filter::Window>(random.below(6)), 21 + 139 * random.uniform(),
                                random.below(2) * (3 + 2 * random.below(9999))});
      }
      Reading json{folder_.filePath("bank.json")};
      writeBank(json.path, custom);
      KS_HOLDS(readBank(json) == custom);

      const filter::Bank bank = randomBank(random, 8000 + random.below(40'000));
      const auto isBank = [&bank](const filter::BankSpec& spec) {  // in the order of frequency
        return spec.taps->sampleRate == bank.sampleRate &&
               std::ranges::is_permutation(spec.taps->bands, bank.bands, {}, &filter::Band::taps,
                                           &filter::Band::taps);
      };
      Reading taps{folder_.filePath(std::array{"taps.csv", "taps.h", "taps.wav"}[seed % 3])};
      writeTaps(taps.path, bank, TapsForm::Analyser);
      const filter::BankSpec imported = readBank(taps);
      KS_HOLDS(isBank(imported));
      writeBank(json.path, imported);
      KS_HOLDS(isBank(readBank(json)));
    }
  }

  void savedModelsAreLoaded() {
    for (int seed = 0; seed < 12; ++seed) {
      Random random(seed);
      const lvq::Dataset dataset = randomDataset(random);
      const lvq::Model model = randomModel(dataset, 4 + random.below(9), seed % 2);
      Reading reading;
      std::vector<std::string> warnings;
      reading.path = writeFile(folder_, "a.ksmodel", writeModel(model, "a.ksmodel", warnings));
      KS_HOLDS(readModel(reading) == model);
      if (model.rank() > 0) continue;
      reading.path = writeFile(folder_, "a.cod", writeModel(model, "a.cod", warnings));
      const lvq::Model codebook = readModel(reading);
      KS_HOLDS(codebook.labels == model.labels && codebook.prototypes == model.prototypes);
    }
  }

  void savedWorkspacesAndRecordingsAreLoaded() {
    for (int seed = 0; seed < kRules; ++seed) {
      Random random(seed);
      const auto dataset = std::make_shared<const lvq::Dataset>(randomDataset(random));
      const auto model =
          std::make_shared<const lvq::Model>(randomModel(*dataset, 4 + random.below(9), seed % 2));
      const std::array<Request, 3> requests{TourRequest{std::make_shared<const tour::Problem>(
                                                randomProblem(random, static_cast<Rule>(seed), false))},
                                            FilterRequest{std::make_shared<const filter::Signal>(
                                                randomSignal(random, 2, 1 + random.below(300)))},
                                            ClassifyRequest{dataset, model}};
      Workspace workspace;
      Reading recorded{folder_.filePath("runs.ksrec")};
      RecordingWriter writer(recorded.path);
      for (int bench = 0; const Request& request : requests) {
        workspace.benches[bench++].request = request;
        writer.begin(request, nullptr);
        writer.add({.update = {.location = RunLocation{.device = probeCpu(), .cpu = probeCpu()}}});
        writer.end({});
      }
      writer.finish();
      const Recording recording = readRecording(recorded);
      Reading saved{writeFile(folder_, "a.kswork", writeWorkspace(workspace, "a.kswork", Samples::Whole))};
      const Workspace back = readWorkspace(saved);

      for (int bench = 0; const Request& request : requests) {
        for (const Request& twin : {back.benches[bench].request, recording.takes.at(bench)->request}) {
          KS_HOLDS(same(twin.input(), request.input()));
          if (const auto* classify = twin.as<ClassifyRequest>()) KS_HOLDS(*classify->model == *model);
        }
        ++bench;
      }
    }
  }
};

KS_GUILESS_SUITE(TestProperties)
#include "test_properties.moc"
