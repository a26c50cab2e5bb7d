#pragma once

#include "app/io/paths.h"
#include "gpu/jobs/job.h"
#include "app/session/take.h"
#include "tests/support/fixtures.h"
#include "gpu/jobs/lvq_jobs.h"
#include "gpu/jobs/filter_jobs.h"
#include "gpu/jobs/lab_jobs.h"
#include "gpu/jobs/tour_jobs.h"
#include "app/tour/workbench.h"

// Real runs on the CPU, kept as takes.

namespace ks::test {

inline const DeviceChoice kOnCpu{DeviceChoice::Kind::Cpu};

/// With a moment for each step.
template <class Request>
app::RunRecordPointer takeOf(const Request& request) {
  app::Mailbox mailbox([] {});
  Ledger ledger;
  const auto job =
      app::makeJob(request, {mailbox, ledger, {}, [](const DeviceChoice&) { return devices(); }});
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
  return {std::get<Input>(takeOf(source)->moments.back().update.result), source,
          app::modifiedAt(source.path)};
}

template <class Picture>
std::vector<std::shared_ptr<const Picture>> picturesOf(const app::RunRecord& take) {
  std::vector<std::shared_ptr<const Picture>> pictures;
  for (const app::TimedUpdate& moment : take.moments) {
    if (const auto* held = std::get_if<std::shared_ptr<const Picture>>(&moment.update.result))
      pictures.push_back(*held);
  }
  return pictures;
}

template <class Picture>
const Picture& lastOf(const app::RunRecordPointer& take) {
  const auto pictures = picturesOf<Picture>(*take);
  return *pictures.at(pictures.size() - 1);
}

inline app::RunRecordPointer tourOf(const app::Origin& cities) {
  return takeOf(TourRequest{.problem = std::get<0>(cities.input),
                                 .settings = {kOnCpu, "anneal", {{"steps", 4}, {"chains", 8}, {"bound", 0}}},
                                 .watch = app::kFullWatch});
}

inline app::RunRecordPointer filteringOf(const app::Origin& sound) {
  const filter::BankSpec bank{
      .kind = filter::BankSpec::Kind::Custom,
      .bands = {{0, 500, filter::Window::Hann}, {.lowHz = 500, .highHz = INFINITY, .taps = 31}}};
  return takeOf(FilterRequest{.signal = std::get<1>(sound.input),
                                   .settings = {kOnCpu},
                                   .bank = bank,
                                   .plots = true,
                                   .check = true,
                                   .measure = true,
                                   .weighting = filter::Weighting::A});
}

inline app::RunRecordPointer trainingOf(const app::Origin& vectors) {
  return takeOf(TrainRequest{.dataset = std::get<2>(vectors.input),
                                  .settings = {kOnCpu, "auto", {{"epochs", 2}}},
                                  .recipe = {lvq::Algorithm::Gmlvq},
                                  .watched = true});
}

/// One run of each kind, on small inputs.
struct EveryRun {
  app::Origin cities = loaded({.workbench = app::tourWorkbench(), .sampleCities = 40});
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
  app::RunRecordPointer answers = takeOf(app::ClassifyRequest{std::get<2>(vectors.input), model, {kOnCpu}});
  app::RunRecordPointer ladder = takeOf(app::LadderRequest{std::get<2>(vectors.input), model, kOnCpu});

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
