#pragma once

#include "app/io/paths.h"
#include "app/session/take.h"
#include "app/tour/workbench.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/job.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "tests/support/fixtures.h"

// Real runs on the CPU, kept as takes.

namespace ks::test {

inline const DeviceChoice kOnCpu{DeviceChoice::Kind::Cpu};

/// With a moment for each step.
template <class Request>
app::RunRecordPointer takeOf(const Request& request) {
  Mailbox mailbox([] {});
  Ledger ledger;
  const auto job = makeJob(request, {mailbox, ledger, {}, [](const DeviceChoice&) { return devices(); }});
  app::RunRecord take{request};
  for (bool more = true; more;) {
    more = job->step();
    if (!more) job->flush();
    if (auto update = mailbox.take()) take.moments.push_back({job->clock().seconds(), std::move(*update)});
  }
  take.outcome = Outcome{.seconds = take.seconds()};
  return std::make_shared<const app::RunRecord>(std::move(take));
}

inline app::Origin loaded(const app::LoadRequest& source) {
  return {takeOf(source)->moments.back().update.result.as<app::Loaded>()->input, source,
          app::modifiedAt(source.path)};
}

template <class Picture>
std::vector<std::shared_ptr<const Picture>> picturesOf(const app::RunRecord& take) {
  std::vector<std::shared_ptr<const Picture>> pictures;
  for (const app::TimedUpdate& moment : take.moments) {
    if (auto held = moment.update.result.as<Picture>()) pictures.push_back(std::move(held));
  }
  return pictures;
}

template <class Picture>
const Picture& lastOf(const app::RunRecordPointer& take) {
  const auto pictures = picturesOf<Picture>(*take);
  return *pictures.at(pictures.size() - 1);
}

inline app::RunRecordPointer tourOf(const app::Origin& cities) {
  return takeOf(TourRequest{.problem = cities.input.as<tour::Problem>(),
                            .settings = {kOnCpu, "anneal", {{"steps", 4}, {"chains", 8}, {"bound", 0}}},
                            .watched = true,
                            .watch = kFullWatch});
}

inline app::RunRecordPointer filteringOf(const app::Origin& sound) {
  const filter::BankSpec bank{
      .kind = filter::BankSpec::Kind::Custom,
      .bands = {{0, 500, filter::Window::Hann}, {.lowHz = 500, .highHz = INFINITY, .taps = 31}}};
  return takeOf(
      FilterRequest{.signal = sound.input.as<filter::Signal>(),
                    .settings = {kOnCpu, "auto", {chosen(filter::kWeighting, filter::Weighting::A)}},
                    .bank = bank,
                    .watched = true,
                    .check = true,
                    .measure = true});
}

inline app::RunRecordPointer trainingOf(const app::Origin& vectors) {
  return takeOf(TrainRequest{
      .dataset = vectors.input.as<lvq::Dataset>(),
      .settings = {kOnCpu, "auto", {{"epochs", 2}, chosen(lvq::kAlgorithm, lvq::Algorithm::Gmlvq)}},
      .watched = true});
}

/// One run of each kind, on small inputs.
struct EveryRun {
  app::Origin cities = loaded({.workbench = app::tourWorkbench(), .options = citiesOption(40)});
  app::Origin sound{std::make_shared<const filter::Signal>(noise(8000, 2, 3000)), {.pastedText = ""}};
  app::Origin vectors = loaded({.sample = "fruit"});

  app::RunRecordPointer tour = tourOf(cities);
  app::RunRecordPointer race = takeOf(
      RaceRequest{{cities.input, {{"seconds", 0.01}, {"repeats", 2}}}, kOnCpu, {"anneal", "textbook"}});
  app::RunRecordPointer filtering = filteringOf(sound);
  app::RunRecordPointer sweep = takeOf(RaceRequest{{sound.input, {{"repeats", 1}}},
                                                   kOnCpu,
                                                   {"vector", "fft"},
                                                   lab::knobsFor(lab::Contest::Filtering)[0],
                                                   {5, 65}});
  app::RunRecordPointer training = trainingOf(vectors);
  std::shared_ptr<const lvq::Model> model =
      std::make_shared<const lvq::Model>(lastOf<lvq::Snapshot>(training).model);
  app::RunRecordPointer answers = takeOf(ClassifyRequest{vectors.input.as<lvq::Dataset>(), model, {kOnCpu}});
  app::RunRecordPointer ladder = takeOf(LadderRequest{vectors.input.as<lvq::Dataset>(), model, kOnCpu});

  app::Origins origins() const { return {cities, vectors}; }
};

inline TimingTable timingsOf(const app::RunRecord& take) {
  TimingTable table;
  for (const app::TimedUpdate& moment : take.moments) {
    table.add(moment.update.timings);
    for (const TimingTable::Row& sums : moment.update.folded) table.addRow(sums);
  }
  return table;
}

}  // namespace ks::test
