#pragma once

#include <memory>
#include <optional>

#include "gpu/lvq/model.h"
#include "gpu/runtime/device.h"

namespace ks::lvq {

/// How the model does on the training rows, or on the test rows.
struct Score {
  int looked = 0;  ///< during a run, a fixed random part of the rows may stand for them
  int rows = 0;
  double accuracy = 0;  ///< from 0 to 1
  double loss = 0;      ///< GLVQ's cost, whatever the algorithm: from 0 to 1
};

struct CurvePoint {
  double epoch = 0;    ///< 0 is the start, 1 the end of the first epoch
  double seconds = 0;  ///< spent on training alone: no set-up, scoring, pictures or pacing
  Score train;
  std::optional<Score> test;
};

/// What the model makes of one row of the Dataset.
struct Verdict {
  int row = 0;
  int winner = 0;      ///< the nearest prototype
  float distance = 0;  ///< to it, squared

  /// (d⁻ − d⁺)/(d⁻ + d⁺), for the nearest prototypes of the row's class and of any other: from −1, surely
  /// wrong, to 1. In a Classification the winner's class stands for the row's, so it is how sure the model
  /// is.
  float margin = 0;
};

struct PlanePoint {
  float x = 0;
  float y = 0;
};

/// Samples and prototypes in two dimensions.
struct Plane {
  enum class Axes {
    Features,   ///< the data's own one or two, in the file's units; with one, y is 0
    Principal,  ///< the directions that part the class means most, then those of most variance; fixed
    Learned,    ///< the two strongest directions of GMLVQ's projection, which turn as it learns
  };

  Axes axes = Axes::Features;
  std::vector<Verdict> verdicts;    ///< a fixed random few thousand of the rows at most
  std::vector<PlanePoint> samples;  ///< one for each verdict
  std::vector<PlanePoint> prototypes;
};

/// How a run's settings do on its training rows, when each is answered by a model that never saw its fold.
struct CrossValidation {
  std::vector<Score> folds;

  /// Of all folds. The folds' models are not kept, so a winner is the most alike of the run's own prototypes
  /// in the class that was answered.
  std::vector<Verdict> verdicts;

  double meanAccuracy() const;
  double deviation() const;  ///< the sample standard deviation of the folds' accuracies
};

/// A training run at one moment.
struct Snapshot {
  std::shared_ptr<const Dataset> dataset;
  Plan plan;
  Model model;  ///< its prototypes are in the order of their classes
  CurvePoint point;
  bool complete = false;  ///< the last epoch is done, and all of the plan's rows were scored

  std::vector<Verdict> verdicts;  ///< of the test rows that were looked at; without any, of the training rows
  std::vector<int> wins;          ///< how many of the training rows that were looked at each prototype won
  Plane plane;                    ///< empty unless the run is watched

  /// With Plan::subset: what one epoch over all rows would take at this speed. Extrapolated, not measured.
  std::optional<double> extrapolatedEpochSeconds;

  std::optional<CrossValidation> validation;  ///< once its last fold is done

  /// The verdicts to judge the model by: of the test rows, else of the folds, else of the training rows.
  const std::vector<Verdict>& judged() const { return judgedByFolds() ? validation->verdicts : verdicts; }
  bool judgedByFolds() const { return validation && !point.test; }
};

/// A model's answers for a file. The dataset's classes start with the model's.
struct Classification {
  std::shared_ptr<const Dataset> dataset;
  std::shared_ptr<const Model> model;
  std::vector<Verdict> verdicts;   ///< one for each row, in order
  std::optional<double> accuracy;  ///< over the rows that have a label
};

/// One way to find every sample's nearest prototype, timed with the samples already on its device.
struct Rung {
  std::string method;
  std::string summary;
  Device device;            ///< for one that could not run, only the backend
  std::string unavailable;  ///< why it could not run; empty if it did

  int rowsTimed = 0;  ///< under Ladder::rows if it was too slow for all
  double measuredMs = 0;
  double fullMs = 0;  ///< for all rows: extrapolated, and to be labelled so, unless all were timed
  double calls = 0;  ///< launches, copies and allocations, or CPU stages, for all rows; extrapolated likewise
  int compared = 0;  ///< winners held against the reference's
  int differing = 0;
};

struct Ladder {
  int rows = 0;
  int features = 0;  ///< of the space that is searched: GMLVQ's rank
  int prototypes = 0;
  std::vector<Rung> rungs;  ///< those done so far: the CPU's and then the card's, each slowest first
};

}  // namespace ks::lvq
