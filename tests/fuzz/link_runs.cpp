#include "tests/fuzz/link_runs.h"

#include <condition_variable>
#include <thread>

#include "app/storage/codec.h"
#include "app/storage/inputs.h"
#include "app/storage/link_check.h"
#include "gpu/filter/imported_taps.h"
#include "gpu/filter/signal_views.h"
#include "gpu/wire/kinds.h"
#include "gpu/wire/remote_audio.h"
#include "gpu/wire/remote_export.h"
#include "gpu/wire/request_check.h"
#include "tests/fuzz/invariants.h"
#include "tests/support/fixtures.h"

namespace ks::fuzz {
namespace {

using namespace wire;

const QByteArray kBetween = "\n====\n";
const DeviceChoice kCpu{DeviceChoice::Kind::Cpu};

class NullSink final : public SampleSink {
 public:
  void write(int /*track*/, std::span<const float> /*frames*/) override {}
  Shared finish(std::vector<std::string>& /*warnings*/) override { return {}; }
};

std::unique_ptr<SampleSink> openNothing(std::span<const SampleSink::Track> /*tracks*/,
                                        std::int64_t /*frames*/) {
  return std::make_unique<NullSink>();
}

/// What is written to it is then read from it.
class LoopPipe final : public Pipe {
 public:
  std::optional<std::size_t> read(std::span<std::byte> bytes,
                                  std::chrono::milliseconds /*patience*/) override {
    if (held.isEmpty()) return std::nullopt;
    const qsizetype count = std::min<qsizetype>(std::ssize(bytes), held.size());
    std::memcpy(bytes.data(), held.constData(), count);
    held.remove(0, count);
    return count;
  }
  bool write(std::span<const std::byte> bytes) override {
    held.append(QByteArrayView(bytes));
    return true;
  }
  void interrupt() override {}
  std::string close() override { return {}; }

  QByteArray held;
};

std::shared_ptr<const tour::Problem> someCities(bool matrix) {
  constexpr int kCount = 9;
  tour::Problem problem{.name = "cities", .fixedEdges = {{1, 2}}, .route = {true, 0, 5}};
  std::vector<double> weights;
  for (int city = 0; city < kCount; ++city) {
    problem.cities.push_back({city * 5 % 7 * 1.0, city * city % 11 * 1.0});
    problem.names.emplace_back(1, static_cast<char>('a' + city));
    for (int to = 0; to < kCount; ++to) weights.push_back(1 + (3 * city + to) % 7);
  }
  if (matrix) {
    problem.rule = tour::Rule::Explicit;
    problem.matrix = share(tour::Matrix(kCount, weights));
  }
  return share(std::move(problem));
}

std::shared_ptr<const lvq::Dataset> someSamples() {
  lvq::Dataset dataset{.name = "samples", .schema = {.features = 3, .classNames = {"a", "b"}}, .testRows = 4};
  for (int row = 0; row < 16; ++row) {
    dataset.labels.push_back(row % 2);
    dataset.numbers.insert(dataset.numbers.end(), {row % 2 * 3.0 + row % 3, row % 5 * 1.0, row * 0.25});
  }
  return share(std::move(dataset));
}

const lab::Knob* knobOf(lab::Contest contest, const Parameter& parameter) {
  const std::vector<const lab::Knob*> knobs = lab::knobsFor(contest);
  return *std::ranges::find(knobs, &parameter, &lab::Knob::parameter);
}

std::vector<Request> makeRequests() {
  const auto sound = share(test::noise(8000, 2, 100));
  const filter::BankSpec bank{
      .kind = filter::BankSpec::Kind::Custom,
      .bands = {{.lowHz = 0, .highHz = 500, .taps = 15}, {.lowHz = 500, .highHz = INFINITY, .taps = 15}}};
  const TrainRequest training{
      someSamples(),
      {kCpu, "auto", {{"epochs", 2}, {"folds", 2}, test::chosen(lvq::kAlgorithm, lvq::Algorithm::Gmlvq)}},
      true};
  const auto model = share(updatesOf(training).back().result.as<lvq::Snapshot>()->model);
  return {
      TourRequest{someCities(false),
                  {kCpu, "anneal", {{"steps", 2}, {"chains", 2}, {"bound", 0}}},
                  true,
                  kFullWatch,
                  {0, 1, 2, 3, 4, 8, 7, 6, 5}},
      TourRequest{someCities(true), {kCpu, "hybrid", {{"steps", 2}, {"chains", 4}}}},
      FilterRequest{.signal = sound,
                    .settings = {kCpu, "auto", {test::chosen(filter::kWeighting, filter::Weighting::A)}},
                    .bank = bank,
                    .watched = true,
                    .check = true,
                    .measure = true,
                    .scope = {filter::Range{5, 90}, 4},
                    .spectrumChannel = 1,
                    .intervalMs = 10},
      FilterRequest{.signal = share(filter::inSilence(*sound, 50, 300)),
                    .settings = {kCpu, "vector"},
                    .bank = filter::bankOfTaps("taps", 0, {{0.25, 0.5, 0.25}}),
                    .scope = {.bins = 4}},
      ExportRequest{.signal = sound,
                    .settings = {kCpu},
                    .bank = bank,
                    .gains = {{{-6}}},
                    .range = filter::Range{0, 8},
                    .eachBand = true,
                    .open = openNothing},
      training,
      ClassifyRequest{training.dataset, model, {kCpu}},
      LadderRequest{training.dataset, model, kCpu},
      RaceRequest{{someCities(false), {{"seconds", 0.001}, {"repeats", 1}, {"cities", 6}}}, kCpu, {"anneal"}},
      RaceRequest{{sound, {{"repeats", 1}}},
                  kCpu,
                  {"vector", "fft"},
                  knobOf(lab::Contest::Filtering, lab::kTaps),
                  {5, 9}},
      RaceRequest{
          {training.dataset, {{"epochs", 1}}}, kCpu, {}, knobOf(lab::Contest::Search, lvq::kRate), {0.1}},
      CalibrateRequest{kCpu}};
}

/// One end's messages, as an input.
class Talker {
 public:
  explicit Talker(Role role) : parts(role) {}

  void say(const Packet& packet) {
    const Bytes bytes = encode(packet, parts, [this](PartId id, Bytes part) {
      say(message::Part{id, std::move(part)});
    });
    said_ << QByteArrayView(bytes).toByteArray();
  }
  QByteArray said() const { return said_.join(kBetween); }

  Parts parts;

 private:
  QByteArrayList said_;
};

void hear(const QByteArray& input, Parts& parts, const std::function<void(Packet&)>& handle) {
  for (qsizetype first = 0, end = 0; first < input.size(); first = end + kBetween.size()) {
    end = input.indexOf(kBetween, first);
    if (end < 0) end = input.size();
    Packet packet = decode(std::as_bytes(std::span(input.constData() + first, end - first)), parts);
    if (auto* part = std::get_if<message::Part>(&packet)) {
      parts.receive(part->id, std::move(part->bytes));
    } else if (const auto* forget = std::get_if<message::Forget>(&packet)) {
      for (const PartId id : forget->ids) parts.forget(id);
    } else {
      handle(packet);
    }
  }
}

std::shared_ptr<const filter::Signal> signalOf(const Request& request) {
  const auto* mix = request.as<ExportRequest>();
  return mix != nullptr ? mix->signal : request.input().as<filter::Signal>();
}

/// Silence and a sink stand in for the client's files.
void connect(Request& request) {
  auto signal = signalOf(request);
  if (!signal) return;
  if (signal->stream) {
    filter::Signal none = *signal;
    none.stream.reset();
    signal = share(filter::inSilence(std::move(none), 0, signal->frames()));
  }
  request.setInput(signal);
  if (auto* mix = request.as<ExportRequest>()) {
    mix->signal = signal;
    mix->open = openNothing;
  }
}

/// The limits allow jobs that take all of a machine's memory.
bool isSmall(const Request& request) {
  const auto* race = request.as<RaceRequest>();
  for (const auto& [name, value] : race != nullptr ? race->subject.values : request.settings().values) {
    if (value > 300 && name != "seed") return false;
  }
  if (race != nullptr && !allWithin(race->knobValues, 0, 300)) return false;
  const auto signal = signalOf(request);
  if (!signal) return request.as<CalibrateRequest>() == nullptr;
  const auto* run = request.as<FilterRequest>();
  const filter::BankSpec& bank =
      race != nullptr ? race->subject.bank : (run != nullptr ? run->bank : request.as<ExportRequest>()->bank);
  const auto isShort = [](const filter::BandSpec& band) {
    return band.taps > 0 ? band.taps < 5000
                         : band.highHz - band.lowHz > 100 && band.lowHz + band.highHz > 200;
  };
  return signal->frames() * signal->channelCount() < 100'000 && signal->sampleRate <= 16'000 &&
         bank.fraction == 1 && std::ranges::all_of(bank.bands, isShort);
}

void mustAccept(const std::function<void()>& check) {
  const QString error = test::errorOf(check);
  require(error.isEmpty(), qPrintable(error));
}

void runBriefly(const Request& request, std::span<const Command> commands) {
  constexpr int kMostSteps = 12;
  std::stop_source stop;
  const std::jthread watchdog([&stop](const std::stop_token& ended) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, ended, std::chrono::milliseconds(300), [] { return false; });
    stop.request_stop();
  });
  Mailbox mailbox([] {});
  Ledger ledger;
  const auto job = request.job({mailbox, ledger, stop.get_token(),
                                [](const DeviceChoice&) { return DeviceList{test::devices().cpu}; }});
  try {
    for (int step = 0; step < kMostSteps && job->step(); ++step) {
      if (step < std::ssize(commands)) job->obey(commands[step]);
    }
  } catch (const Error&) {
    // Ignored on purpose: a job may refuse what is sound.
  } catch (const Cancelled&) {
    // Ignored on purpose: the watchdog has ended it.
  }
  job->flush();
  if (const std::optional<Update> update = mailbox.take())
    mustAccept([&] { app::checkUpdate(request, *update); });
}

void storeAndRead(const Request& request, Update& update) {
  using namespace app;
  const RunKind* kind = kindOf(request);
  if (kind == nullptr) return;
  Reading reading{"update"};
  InputStore written(InputStore::Policy::Recording, reading.path);
  Fields writer(Fields::Form::Binary, written);
  const QCborMap map = writer.write([&] { storeUpdate(writer, update, request, *kind); });
  InputStore found(InputStore::Policy::Recording, reading.path, &reading);
  Fields reader(reading, found);
  Update back;
  reader.read(map, "", [&] { storeUpdate(reader, back, request, *kind); });
}

/// What an engine answers to a Start that it has heard.
void answer(Talker& engine, Case which, Request request) {
  engine.say(message::Hello{{test::devices().cpu, {{Backend::Cuda, 0, "card", 14}}}});
  if (which == Case::Calibrate) {  // it takes too long
    return engine.say(
        message::News{{}, {.result = share(std::vector<lab::Ceilings>{{test::devices().cpu, 1e9}})}});
  }
  if (which == Case::StreamedTaps) engine.say(message::Pull{1, 1, {40, 20}});
  if (which == Case::Export) {
    engine.say(message::OpenTracks{{}, {{1, "<500"}, {2, ">500"}}, 8});
    engine.say(message::Samples{{}, 1, {0.5, -0.5}});
  }
  connect(request);
  Update all;
  for (Update& update : updatesOf(request)) all.add(std::move(update));
  constexpr std::size_t kFew = 2;
  for (std::vector<Timing>* timings : {&all.timings, &all.steps})
    timings->resize(std::min(timings->size(), kFew));
  all.memory.resize(1);
  engine.say(message::News{{}, std::move(all)});
}

}  // namespace

const Request& requestOf(Case which) {
  static const std::vector<Request> kRequests = makeRequests();
  return kRequests.at(static_cast<int>(which));
}

std::vector<Update> updatesOf(const Request& request) {
  Mailbox mailbox([] {});
  Ledger ledger;
  const auto job = request.job({mailbox, ledger, {}, [](const DeviceChoice&) { return test::devices(); }});
  std::vector<Update> updates;
  for (bool more = true; more;) {
    more = job->step();
    if (!more) job->flush();
    if (auto update = mailbox.take()) updates.push_back(std::move(*update));
  }
  return updates;
}

void readFrames(const QByteArray& input) {
  constexpr std::int64_t kMostBytes = 1 << 20;
  LoopPipe pipe;
  pipe.held = input;
  Channel channel(pipe, {}, kMostBytes);
  channel.awaitLine("engine", {});
  while (!pipe.held.isEmpty()) KS_REQUIRE(std::ssize(channel.receive()) <= kMostBytes);
}

QByteArrayList frameSeeds() {
  QByteArrayList seeds;
  for (const std::size_t size : {3, 300, 150'000}) {
    LoopPipe pipe;
    Channel channel(pipe, {}, 0);
    channel.sendLine("welcome\nengine 1");
    channel.sendUrgent(Bytes(2));
    channel.send(Bytes(size, std::byte{7}));
    seeds << pipe.held;
  }
  return seeds;
}

void readAsEngine(const QByteArray& input) {
  Parts parts(Role::Engine);
  Request request;
  std::vector<Command> commands;
  hear(input, parts, [&](Packet& packet) {
    if (auto* start = std::get_if<message::Start>(&packet)) request = std::move(start->request);
    if (auto* steer = std::get_if<message::Steer>(&packet))
      checkCommand(commands.emplace_back(steer->command));
  });
  checkRequest(request);
  if (!isSmall(request)) return;
  connect(request);
  runBriefly(request, commands);
}

QByteArrayList requestSeeds() {
  QByteArrayList seeds;
  for (int which = 0; which < kCases; ++which) {
    const Request& request = requestOf(static_cast<Case>(which));
    Talker client(Role::Client);
    client.say(message::Start{.request = request});
    if (request.as<TourRequest>() != nullptr) {
      for (const Command& command :
           std::vector<Command>{kFullWatch, HoldHeat{0.5}, Until{.value = 2}, HoldHeat()})
        client.say(message::Steer{{}, command});
    } else if (request.as<TrainRequest>() != nullptr) {
      for (const Command& command : std::vector<Command>{Pace{1000}, Until{Until::Kind::Epoch, 1}})
        client.say(message::Steer{{}, command});
    }
    seeds << client.said();
  }
  return seeds;
}

void readAsClient(const QByteArray& input) {
  const Request& request =
      requestOf(static_cast<Case>(static_cast<unsigned char>(*input.constData()) % kCases));
  Talker client(Role::Client);
  client.say(message::Start{.request = request});
  AudioSupplier supplier;
  std::optional<ExportReceiver> files;
  hear(input.mid(1), client.parts, [&](Packet& packet) {
    if (const auto* hello = std::get_if<message::Hello>(&packet)) app::checkDevices(hello->devices);
    if (const auto* pull = std::get_if<message::Pull>(&packet)) supplier.supply(*pull, client.parts);
    if (const auto* opened = std::get_if<message::OpenTracks>(&packet);
        opened != nullptr && request.as<ExportRequest>() != nullptr)
      files.emplace(*request.as<ExportRequest>(), *opened);
    if (const auto* samples = std::get_if<message::Samples>(&packet); samples != nullptr && files)
      files->write(*samples);
    if (auto* news = std::get_if<message::News>(&packet)) {
      app::checkUpdate(request, news->update);
      mustAccept([&] { storeAndRead(request, news->update); });
    }
  });
}

QByteArrayList updateSeeds() {
  QByteArrayList seeds;
  for (int which = 0; const QByteArray& asked : requestSeeds()) {
    Talker engine(Role::Engine);
    hear(asked, engine.parts, [&](Packet& packet) {
      if (const auto* start = std::get_if<message::Start>(&packet))
        answer(engine, static_cast<Case>(which), start->request);
    });
    seeds << static_cast<char>(which++) + engine.said();
  }
  return seeds;
}

}  // namespace ks::fuzz
