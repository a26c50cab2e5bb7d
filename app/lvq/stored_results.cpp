#include "app/lvq/stored_values.h"
#include "app/storage/values.h"

namespace ks::app {
namespace {

using namespace lvq;

constexpr std::array kAxes{"features", "principal", "learned"};

constexpr Limits kRows{0, kMaxSamples};
constexpr Limits kEpoch{0, 1e6};

void storeScore(Fields& f, Score& score) {
  f("looked", score.looked, kRows);
  f("rows", score.rows, kRows);
  f("accuracy", score.accuracy, kShare);
  f("loss", score.loss, kAnyNumber);
}

void storePoint(Fields& f, CurvePoint& point) {
  f("epoch", point.epoch, kEpoch);
  f("seconds", point.seconds, kTime);
  f.part("train", point.train, storeScore);
  f.maybe("test", point.test, storeScore);
}

void storeScores(Fields& f, Fields::Key key, std::vector<Score>& scores) {
  f.table(key, scores, [&] {
    f.column("looked", scores, &Score::looked, kRows);
    f.column("of", scores, &Score::rows, kRows);
    f.column("accuracy", scores, &Score::accuracy, kShare);
    f.column("loss", scores, &Score::loss, kAnyNumber, f.from(Detail::Last, {.bits = 23}));
  });
}

void storePlan(Fields& f, Plan& plan) {
  storeRecipe(f, plan.recipe);
  f("prototypes", plan.prototypes, {1, kMaxPrototypes});
  f("epochs", plan.epochs, kEpoch);
  f("seed", plan.seed);
  f("rate", plan.rate);
  f("batch", plan.batch, {1, kMaxBatch});
  f("steepness", plan.steepness);
  f("rank", plan.rank, {0, kMaxRank});
  f("window", plan.window);
  f("epsilon", plan.epsilon);
  f("train_rows", plan.trainRows, {1, kMaxSamples});
  f("test_rows", plan.testRows, kRows);
  f("held_out", plan.heldOut);
  f("subset", plan.subset);
}

void storeVerdicts(Fields& f, std::vector<Verdict>& verdicts, const Dataset& dataset, const Model& model) {
  const bool passing = f.detail == Detail::Passing;
  f.table("verdicts", verdicts, [&] {
    f.column("row", verdicts, &Verdict::row, below(dataset.rows()));
    f.column("winner", verdicts, &Verdict::winner, below(model.size()));
    f.column("distance", verdicts, &Verdict::distance, kAnyNumber,
             f.from(Detail::Last, {.bits = passing ? 3 : 9}));
    f.column("margin", verdicts, &Verdict::margin, kAnyNumber,
             f.from(Detail::Last, {.step = passing ? 0x1p-5 : 0x1p-11}));
  });
}

void storeLabelledVerdicts(Fields& f, std::vector<Verdict>& verdicts, const Snapshot& snapshot) {
  storeVerdicts(f, verdicts, *snapshot.dataset, snapshot.model);
  for (const Verdict& verdict : verdicts)
    f.check(snapshot.dataset->labels[verdict.row] != kNoLabel, "verdicts", "one is of a row without a label");
}

void storePlanePoints(Fields& f, Fields::Key key, std::vector<PlanePoint>& points, Plane::Axes axes) {
  // On the data's own axes the view takes its places from the dataset, whose values may not fit a float.
  const Limits limits = axes == Plane::Axes::Features ? kAnyNumber : Limits();
  f.table(key, points, [&] {
    const Grain grain = f.from(Detail::Last, {.levels = 2000});
    f.column("x", points, &PlanePoint::x, limits, grain);
    f.column("y", points, &PlanePoint::y, limits, grain);
  });
}

void storePlane(Fields& f, Snapshot& snapshot) {
  Plane& plane = snapshot.plane;
  f.choice("axes", plane.axes, kAxes);
  f.check((plane.axes == Plane::Axes::Features) == (snapshot.model.schema.features <= 2), "axes",
          "only one or two features are their own axes");
  storeLabelledVerdicts(f, plane.verdicts, snapshot);
  storePlanePoints(f, "samples", plane.samples, plane.axes);
  f.checkSize("samples", plane.samples.size(), std::ssize(plane.verdicts));
  storePlanePoints(f, "prototypes", plane.prototypes, plane.axes);
  f.checkSize("prototypes", plane.prototypes.size(), snapshot.model.size());
}

void storeRung(Fields& f, Rung& rung) {
  f("method", rung.method);
  f("summary", rung.summary);
  storeDevice(f, "device", rung.device);
  f("unavailable", rung.unavailable);
  f("rows_timed", rung.rowsTimed, kRows);
  f("measured_ms", rung.measuredMs, kTime);
  f("full_ms", rung.fullMs, {0, 1e30});
  f("calls", rung.calls, kNotNegative);
  f("compared", rung.compared, kRows);
  f("differing", rung.differing, kRows);
}

}  // namespace

void storeLearningCurve(Fields& f, std::vector<CurvePoint>& curve) {
  f.table("learning_curve", curve, [&] {
    f.column("epoch", curve, &CurvePoint::epoch, kEpoch);
    f.column("seconds", curve, &CurvePoint::seconds, kTime, f.from(Detail::Last, {.step = 1e-9}));
    std::vector<Score> train;
    std::vector<Score> test;  // a run has test rows throughout, or never
    for (std::size_t index = 0; !f.reading() && index < curve.size(); ++index) {
      train.push_back(curve[index].train);
      if (curve.front().test) test.push_back(curve[index].test.value_or(Score()));
    }
    const auto tested =
        std::ranges::count_if(curve, [](const CurvePoint& point) { return point.test.has_value(); });
    f.check(tested == 0 || tested == std::ssize(curve), "test", "only some of the points have one");
    storeScores(f, "train", train);
    storeScores(f, "test", test);
    f.checkSize("train", train.size(), std::ssize(curve));
    if (!test.empty()) f.checkSize("test", test.size(), std::ssize(curve));
    for (std::size_t index = 0; f.reading() && index < curve.size(); ++index) {
      curve[index].train = train[index];
      if (!test.empty()) curve[index].test = test[index];
    }
  });
}

void storeLvqSnapshot(Fields& f, Snapshot& snapshot, const TrainRequest& request) {
  if (f.reading()) snapshot.dataset = request.dataset;
  f.check(snapshot.dataset == request.dataset, "dataset", "it is not that of the request");
  f.part("plan", snapshot.plan, storePlan);
  f.part("model", snapshot.model, storeModel);
  f.check(!f.checking() || snapshot.model.schema == request.dataset->schema, "model",
          "it does not have the features and classes of the samples");
  f.part("point", snapshot.point, storePoint);
  f("complete", snapshot.complete);
  storeLabelledVerdicts(f, snapshot.verdicts, snapshot);
  f("wins", snapshot.wins, kRows);
  f.checkSize("wins", snapshot.wins.size(), snapshot.model.size());
  const Plane& plane = snapshot.plane;
  f.check(!plane.prototypes.empty() ||
              (plane.verdicts.empty() && plane.samples.empty() && plane.axes == Plane().axes),
          "plane", "it has no prototypes");
  if (f.present("plane", !plane.prototypes.empty())) f.group("plane", [&] { storePlane(f, snapshot); });
  f("extrapolated_epoch_seconds", snapshot.extrapolatedEpochSeconds, kTime);
  f.maybe("cross_validation", snapshot.validation, [&](Fields&, CrossValidation& validation) {
    storeScores(f, "folds", validation.folds);
    storeLabelledVerdicts(f, validation.verdicts, snapshot);
    f.check(validation.folds.size() > 1 && !validation.verdicts.empty(), "folds",
            "there must be two or more, with their verdicts");
  });
}

void storeClassification(Fields& f, Classification& answers, const ClassifyRequest& request) {
  if (f.reading()) answers = {request.dataset, request.model};
  f.check(answers.dataset == request.dataset && answers.model == request.model, "",
          "its samples or its model are not those of the request");
  storeVerdicts(f, answers.verdicts, *request.dataset, *request.model);
  f.checkSize("verdicts", answers.verdicts.size(), request.dataset->rows());
  f("accuracy", answers.accuracy, kShare);
}

void storeLadder(Fields& f, Ladder& ladder, const LadderRequest& /*request*/) {
  f("rows", ladder.rows, {1, kMaxSamples});
  f("features", ladder.features, {1, kMaxFeatures});
  f("prototypes", ladder.prototypes, {1, kMaxPrototypes});
  f.list("rungs", ladder.rungs, storeRung);
}

}  // namespace ks::app
