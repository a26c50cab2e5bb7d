#include "app/lab/window/race_starter.h"

#include <fmt/format.h>

#include "gpu/jobs/warps_jobs.h"
#include "gpu/lab/own_rungs.h"
#include "gpu/warps/annotations.h"
#include "ui/profile/kernel_card.h"
#include "ui/profile/race_view.h"
#include "ui/profile/sweep_view.h"

namespace ks::app {

RaceStarter::RaceStarter(QObject* parent, Session& session, RunCoordinator& runs, LabController& lab)
    : QObject(parent), runs_(runs), lab_(lab), compiler_(session.ledger) {
  const ui::LabPanel& panel = *lab.panel();
  connect(panel.controls().race, &QAction::triggered, this, [this] { start(false); });
  connect(panel.controls().sweep, &QAction::triggered, this, [this] { start(true); });
  connect(panel.race, &ui::RaceView::kernelWanted, this, &RaceStarter::addLatest);
  connect(panel.race, &ui::RaceView::kernelsDropped, this, [this] {
    shown().clear();
    show();
  });
  connect(&runs, &RunCoordinator::workbenchShown, this, &RaceStarter::show);
  connect(&session.runner, &Runner::started, this, &RaceStarter::note);

  connect(&compiler_, &Runner::updated, this, [this](const Update& update) {
    const auto sweep = update.result.as<RaceRequest>();
    if (sweep && runs_.shown().shows(sweep->subject.input))
      runs_.runDerived([&sweep](const Request& /*run*/) { return *sweep; });
  });
  connect(&compiler_, &Runner::finished, this, [this](const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Failed) runs_.shown().fail(outcome.failure());
  });
}

void RaceStarter::note(const Request& request) {
  ui::KernelCard& card = *lab_.panel()->card;
  if (const auto* run = request.as<KernelRequest>()) {
    latest_ = run->kernel;
    if (latest_) card.setOwnKernel(std::string(kCardMethod), *latest_);
  }
  const auto* race = request.as<RaceRequest>();
  if (race == nullptr) return;
  for (const auto& kernel : race->subject.kernels) card.setOwnKernel(kernel->name, *kernel);
  // Those of a command or a recording stay for the next race too.
  if (race->knob == nullptr && !race->subject.kernels.empty())
    kernels_[race->subject.contest()] = race->subject.kernels;
  show();
}

void RaceStarter::addLatest() {
  const lab::Contest contest = runs_.workbench()->contest;
  const bool added = runs_.shown().attempt([&] {
    if (!latest_) {
      throw Error(fmt::format("There is no kernel to add. Open one for the exercise {} in Warps first.",
                              lab::exerciseFor(contest)));
    }
    lab::checkEntrant(*latest_, contest);
    addVersion(shown(), *latest_);
    if (std::ssize(shown()) > lab::kMostOwnKernels) shown().erase(shown().begin());
  });
  show();
  if (added) start(false);
}

void RaceStarter::start(bool sweep) {
  compiler_.abandon();
  const auto derive = [this, sweep](const Request& run) {
    RaceRequest race = lab_.raceOf(run, sweep);
    if (race.knob == nullptr || !lab::exerciseFor(race.knob->contest).empty()) race.subject.kernels = shown();
    return race;
  };
  if (!sweep || lab::nameInSource(lab_.panel()->sweep->knob()).empty()) return runs_.runDerived(derive);
  runs_.shown().attempt([&] {
    RaceRequest race = derive(runs_.shown().request());
    if (!shown().empty()) race.subject.kernels = {shown().back()};
    compiler_.start(VariantsRequest{std::move(race)});
  });
}

void RaceStarter::show() {
  std::vector<const lab::Knob*> knobs;
  if (!shown().empty()) {
    for (const warps::Knob& knob : warps::knobsOf(shown().back()->source))
      knobs.push_back(&lab::kernelKnob(runs_.workbench()->contest, knob.name));
  }
  lab_.panel()->sweep->setOwnKnobs(std::move(knobs));
  lab_.panel()->race->setOwnKernels(!shown().empty());
}

}  // namespace ks::app
