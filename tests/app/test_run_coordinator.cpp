// Whose run is whose, without a widget.

#include <QSignalSpy>

#include "app/filter/workbench.h"
#include "app/session/run_recorder.h"
#include "app/shell/run_coordinator.h"
#include "tests/support/takes.h"

using namespace ks;
using namespace ks::app;
using namespace ks::test;

namespace {

/// Takes the runs of its workbench, and shows nothing.
class BlindController final : public Controller {
 public:
  explicit BlindController(const Workbench* workbench) : Controller(workbench) {}

  QWidget* page() const override { return nullptr; }
  WorkbenchFiles& files() override { return files_; }
  MenuActions makeMenus() override { return {}; }
  void setShown(bool /*shown*/) override {}
  void setCompact(bool /*compact*/) override {}
  int timingsShare(bool /*cramped*/) const override { return 0; }
  void prepare(const Request& /*request*/) override {}
  void showSettings(const Request& /*request*/) override {}

  Request requestWith(const Input& input, const Settings& settings) const override {
    if (const auto signal = input.as<filter::Signal>()) return FilterRequest{signal, settings};
    return TourRequest{input.as<tour::Problem>(), {settings.device, settings.method, {{"seconds", 1000}}}};
  }

  bool adopt(const Request& request) override {
    if (slotOf(request) != Slot::Run) return false;
    begin(request.input(), request.settings());
    return true;
  }

 private:
  int viewIndex() const override { return 0; }
  void showView(int /*index*/) override {}
  void showInput() override {}
  void clearRun() override {}
  void showUpdate(const Update& /*update*/) override {}

  WorkbenchFiles files_;
};

Controllers blindControllers() {
  Controllers all;
  for (const Workbench* workbench : workbenches()) all.add(std::make_unique<BlindController>(workbench));
  return all;
}

struct Parts {
  Session session;
  RunRecorder recorder{session};
  Replay replay{session.runner, recorder};
  Controllers controllers = blindControllers();
  RunCoordinator runs{session.runner, replay, controllers};
  QSignalSpy starts{&session.runner, &Runner::started};
  Input cities = loaded({.workbench = tourWorkbench(), .options = citiesOption(40)}).input;
};

constexpr int kPatienceMs = 120'000;

}  // namespace

class TestRunCoordinator : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRunBringsItsWorkbenchIntoSightAndOnlyThatHearsOfIt() {
    Parts parts;
    parts.runs.runLoaded(share(noise(48'000, 1, 3000)), Settings{kOnCpu});
    QCOMPARE(parts.runs.workbench(), filterWorkbench());
    parts.runs.show(tourWorkbench());
    QTRY_VERIFY_WITH_TIMEOUT(!parts.session.runner.active(), kPatienceMs);
    QVERIFY(parts.controllers[filterWorkbench()].log().snapshot<filter::Snapshot>() != nullptr);
    QVERIFY(!parts.controllers[tourWorkbench()].log().outcome);
  }

  void aNewMethodRestartsOnlyTheRunInSight() {
    Parts parts;
    parts.runs.runLoaded(parts.cities, Settings{kOnCpu});
    parts.runs.chooseMethod("textbook");
    QCOMPARE(parts.starts.size(), 2);
    parts.runs.show(filterWorkbench());
    parts.runs.chooseMethod("vector");
    QCOMPARE(parts.starts.size(), 2);
    QCOMPARE(parts.runs.lastToRun().workbench(), tourWorkbench());
  }

  void runResumesWhatWasPaused() {
    Parts parts;
    parts.runs.runLoaded(parts.cities, Settings{kOnCpu});
    parts.session.runner.setPaused(true);
    parts.runs.runOrResume();
    QCOMPARE(parts.session.runner.state(), Runner::State::Running);
    QCOMPARE(parts.starts.size(), 1);
  }

  void aRaceIsNotItsWorkbenchsOwnRun() {
    Parts parts;
    parts.session.runner.start(RaceRequest{{parts.cities, {{"seconds", 1000}}}, kOnCpu});
    QCOMPARE(parts.runs.racing(), tourWorkbench());
    parts.runs.chooseMethod("textbook");
    QCOMPARE(parts.starts.size(), 1);
    parts.runs.abandon();
    QVERIFY(parts.runs.racing() == nullptr);
    QVERIFY(!parts.controllers[tourWorkbench()].log().outcome);
    QVERIFY(parts.controllers[tourWorkbench()].shows(parts.cities));
  }

  void aMissingCardIsNotAskedForAgain() {
    Parts parts;
    parts.session.runner.probe();
    QTRY_VERIFY_WITH_TIMEOUT(parts.runs.devices() != nullptr, kPatienceMs);
    QString why;
    connect(&parts.runs, &RunCoordinator::failed, [&why](const QString& text) { why = text; });
    parts.runs.runLoaded(parts.cities, Settings{DeviceChoice::parse("cuda:63")});
    QTRY_VERIFY_WITH_TIMEOUT(!parts.session.runner.active(), kPatienceMs);
    KS_VERIFY_CONTAINS(why, "cuda");
    QVERIFY(parts.runs.device() == DeviceChoice());
  }
};

KS_GUILESS_SUITE(TestRunCoordinator)
#include "test_run_coordinator.moc"
