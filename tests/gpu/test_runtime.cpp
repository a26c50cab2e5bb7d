#include <atomic>
#include <thread>

#include "gpu/runtime/buffer.h"
#include "gpu/tour/methods.h"
#include "gpu/tour/parameters.h"
#include "gpu/tour/samples.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;

namespace {

DeviceList machine(bool withCard) {
  DeviceList list{.whyNoCard = withCard ? "" : "no driver"};
  if (withCard)
    list.cards.push_back({Backend::Cuda, 1, "Card", 14, std::size_t{4} << 30, std::size_t{64} << 10});
  return list;
}

/// "device/method", and "!" if there is a note; or the error.
QString placed(bool withCard, const char* device, const char* method, int cities = 100) {
  QString result;
  const QString error = errorOf([&] {
    const Placement placement = tour::placeRun(tour::makeSample("grid", cities),
                                               {DeviceChoice::parse(device), method}, machine(withCard));
    result = QString("%1/%2%3").arg(placement.device.id().c_str(),
                                    std::string(tour::methods()[placement.row].info.name).c_str(),
                                    placement.notes.empty() ? "" : "!");
  });
  return result + error;
}

template <Memory Kind>
void checkLedger(Backend backend) {
  Rig rig(backend);
  {
    Buffer<float, Kind> first(rig.context, "first", 100);
    Buffer<float, Kind> second(rig.context, "second", 50);
    QCOMPARE(rig.ledger.liveBytes(), 600UL);
    QCOMPARE(rig.ledger.liveBytes(Kind), 600UL);
    QCOMPARE(rig.ledger.liveBytes(Kind == Memory::Host ? Memory::Device : Memory::Host), 0UL);
    std::swap(first, second);
    const Buffer<float, Kind> moved = std::move(first);
    QCOMPARE(moved.size(), 50UL);
    QCOMPARE(rig.ledger.entries().size(), 2UL);
    QCOMPARE(rig.ledger.entries().back().name, "second");
    QCOMPARE(rig.ledger.entries().back().kind, Kind);
    QVERIFY_THROWS_EXCEPTION(std::out_of_range, moved.view(40, 11));
  }
  QVERIFY(rig.ledger.entries().empty());
  QCOMPARE(rig.ledger.allocationsEver(), 2UL);
}

template <Memory Kind>
void checkRunningOut(Backend backend) {
  Rig rig(backend);
  const QString error =
      errorOf([&] { Buffer<char, Kind>(rig.context, "far too much", std::size_t{1} << 60); });
  KS_VERIFY_CONTAINS(error, "memory: 'far too much'");
  QVERIFY(rig.ledger.entries().empty());
  QVERIFY((Buffer<char, Kind>(rig.context, "the next", 16).data() != nullptr));
}

}  // namespace

class TestRuntime : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRegistryFindsMethodsByNameAndByTrait() {
    const Registry<void()> methods{{{"a", Backend::Cuda, "", {}, {.transforms = true}}},
                                   {{"a", Backend::Cpu}},
                                   {{"b", Backend::Cpu, "", {}, {.transforms = true}}}};
    QVERIFY(methods.find("a", Backend::Cpu) == &methods[1]);
    QVERIFY(methods.find("b", Backend::Cuda) == nullptr);
    QVERIFY(methods.firstWith(Backend::Cpu, &Traits::transforms) == 2U);
    QVERIFY(!methods.firstWith(Backend::Cuda, &Traits::reference));
  }

  void theNumberOfThreadsIsReadAsOpenMpReadsIt() {
    for (const char* setting : {"37", " 37 ", "37,2"}) QCOMPARE(detail::threadsFor(setting), 37);
    const int cores = detail::threadsFor(nullptr);
    QVERIFY(cores >= 1);
    for (const char* setting : {"", "0", "-37", "many", "37x", "99999999999"})
      QCOMPARE(detail::threadsFor(setting), cores);
  }

  void hostBuffersAreInTheLedger() { checkLedger<Memory::Host>(Backend::Cpu); }
  void hostMemoryRunsOutCleanly() { checkRunningOut<Memory::Host>(Backend::Cpu); }

  void deviceBuffersAreInTheLedger() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    checkLedger<Memory::Device>(Backend::Cuda);
    checkLedger<Memory::Pinned>(Backend::Cuda);
  }

  void deviceMemoryRunsOutCleanly() {
    KS_SKIP_WITHOUT(Backend::Cuda);
    checkRunningOut<Memory::Device>(Backend::Cuda);
  }

  void probeGivesACardOrAReason() {
    QVERIFY(devices().cpu.processors >= 1);
    QCOMPARE(devices().cards.empty(), !devices().whyNoCard.empty());
  }

  void parallelForVisitsEachIndexOnce() {
    std::vector<std::atomic<int>> visits(1000);
    parallelFor(1000,
                [&](std::int64_t index, int thread) { visits[index] += thread < threadCount() ? 1 : 100; });
    QVERIFY(std::all_of(visits.begin(), visits.end(), [](const auto& count) { return count == 1; }));
  }

  void parallelForPassesExceptionsOn() {
    const auto body = [](std::int64_t index, int) {
      if (index == 7) throw Error("seven");
    };
    QCOMPARE(errorOf([&] { parallelFor(100, body); }), "seven");
  }

  void stagesAreTimedAndSummed() {
    Rig rig;
    for (int call = 0; call < 2; ++call) {
      rig.context.stage({"nap", 10, 3}, [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
    }
    rig.context.parallelStage({"other"}, 5, [](std::int64_t, int) {});
    rig.context.amendOperations("nap", 4);
    TimingTable table;
    table.add(rig.context.timings());
    QCOMPARE(table.rows().size(), 2UL);
    const TimingTable::Row& nap = table.rows().front();
    QCOMPARE(nap.calls, 2);
    QCOMPARE(nap.bytes, 20.0);
    QCOMPARE(nap.operations, 7.0);
    QVERIFY(nap.lastMs >= 2 && nap.totalMs >= 4);
    QCOMPARE(table.rows().back().shape.blocks, 5);
  }

  void sharesAreOfOneDevicesTime() {
    TimingTable table;
    table.add(std::vector<Timing>{{{"kernel"}, Activity::Kernel, {}, 0, 3},
                                  {{"copy"}, Activity::Copy, {}, 3, 1},
                                  {{"stage"}, Activity::CpuStage, {}, 4, 96}});
    QCOMPARE(table.share(table.rows()[0]), 0.75);
    QCOMPARE(table.share(table.rows()[2]), 1.0);
  }

  void aStopEndsAStageBetweenTasks() {
    Ledger ledger;
    std::stop_source stop;
    Context context(devices().cpu, ledger, stop.get_token());
    std::atomic<int> done = 0;
    const auto task = [&](std::int64_t, int) {
      stop.request_stop();
      ++done;
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled, context.parallelStage({"long"}, 100'000, task));
    QVERIFY(done <= threadCount());
  }

  void aPausedStopwatchStandsStill() {
    Stopwatch watch;
    watch.pause();
    const double paused = watch.seconds();
    QTest::qSleep(3);
    QCOMPARE(watch.seconds(), paused);
    watch.resume();
    QTest::qSleep(3);
    QVERIFY(watch.seconds() >= paused + 0.002);
  }

  void parametersRefuseWhatIsOutOfRange() {
    QCOMPARE(tour::kRounds.parse("12"), 12.0);
    QCOMPARE(tour::kSeconds.parse("1e-2"), 0.01);
    for (const char* bad : {"0", "1.5", "nan", "inf", "", "3x", "1,000", "-1"}) {
      KS_VERIFY_CONTAINS(errorOf([&] { tour::kRounds.parse(bad); }), "rounds must be a whole number from 1");
    }
  }

  void runsArePlacedWhereTheyCanGo() {
    QCOMPARE(placed(true, "auto", "auto"), "cuda:1/hybrid");
    QCOMPARE(placed(true, "cuda", "textbook"), "cuda:1/textbook");
    QCOMPARE(placed(true, "cpu", "textbook"), "cpu/textbook");
    QCOMPARE(placed(true, "auto", "anneal"), "cpu/anneal");
    QCOMPARE(placed(false, "auto", "auto"), "cpu/hybrid");
    QCOMPARE(placed(false, "auto", "warp"), "cpu/hybrid!");
    QCOMPARE(placed(true, "cuda", "warp", 2048), "cuda:1/warp");
    QCOMPARE(placed(true, "cuda", "warp", 2049), "cpu/hybrid!");
  }

  void onlyAutoFallsBack() {
    QCOMPARE(placed(false, "cuda", "auto"), "cannot use CUDA: no driver");
    KS_VERIFY_CONTAINS(placed(true, "cuda:0", "auto"), "no usable device cuda:0");
    KS_VERIFY_CONTAINS(placed(true, "cpu", "warp"), "CUDA device only");
    KS_VERIFY_CONTAINS(placed(true, "cuda:", "auto"), "unknown device");
    KS_VERIFY_CONTAINS(placed(true, "auto", "magic"), "unknown method");
  }
};

KS_GUILESS_SUITE(TestRuntime)
#include "test_runtime.moc"
