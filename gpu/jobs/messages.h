#pragma once

#include <QStringList>
#include <optional>

#include "app/filter/formats/audio_format.h"
#include "app/io/reading.h"
#include "app/tour/formats/route_choice.h"
#include "gpu/filter/design.h"
#include "gpu/filter/snapshot.h"
#include "gpu/lab/ceilings.h"
#include "gpu/lab/memory.h"
#include "gpu/lab/subject.h"
#include "gpu/lab/sweep.h"
#include "gpu/lvq/snapshot.h"
#include "gpu/runtime/method.h"
#include "gpu/runtime/timing.h"
#include "gpu/tour/samples.h"
#include "gpu/tour/snapshot.h"

// The plain values that pass between the worker and its client.

namespace ks::app {

using RunId = quint64;

/// Read a file or pasted text, or generate a sample. The Input comes as the update's picture, and all else as
/// its findings. A table with ambiguous columns fails, and its preview then has a `doubt`: ask again with
/// `columns`.
struct LoadRequest {
  QString path;
  std::string sample;                  ///< without a path; empty for the workbench's default
  std::optional<Workbench> workbench;  ///< none: the content or the sample's name decides
  std::optional<int> sampleCities;     ///< for a sample or a picture; none for its own default
  std::optional<QString> pastedText;   ///< in place of a file
  std::optional<ColumnChoice> columns;
  RouteChoice route;
  QString comparePath;   ///< a tour of the same cities, to read as well
  QString backdropPath;  ///< a GeoJSON outline, to read as well
  VectorOptions vectors;
  QString modelPath;  ///< a classifier, to read first: the vectors are then read for it

  /// Whether `path` or `pastedText` may also be a tour of `shown`, GeoJSON without points, a bank or a
  /// model. Such a load is done with findings and no picture.
  bool takesOverlays = false;
  std::shared_ptr<const tour::Problem> shown;  ///< may be null
};

struct TourRequest {
  std::shared_ptr<const tour::Problem> problem;
  Settings settings;
  QString outPath;

  /// What the pictures during the run are to hold. None: nobody is looking, so there is a picture of the best
  /// tour only when the run pauses or ends.
  std::optional<tour::Watch> watch;
  std::vector<int> startOrder;  ///< a tour to go on from, or empty
  std::optional<double> heat;   ///< as if HoldHeat had come at once
};

/// What a watched run shows whenever it pauses or ends, so that every view has something true to show.
inline constexpr tour::Watch kFullWatch{.chains = 6, .consensus = true};

/// Holds a tour run at a heat, or without one lets it cool from there.
struct HoldHeat {
  std::optional<double> heat;
};

/// Slows training down so that it can be watched. It changes no result.
struct Pace {
  std::optional<double> epochsPerSecond;  ///< none: as fast as the device goes
};

/// Pauses a run when it gets there. The place does not depend on how fast the run goes.
struct Until {
  enum class Kind { Step, Heat, Temperature, Epoch };  ///< the last is for training, the others for tours

  Kind kind = Kind::Step;
  double value = 0;

  /// `point` is that of a tour run's step number `step`, from 1.
  bool isMet(const tour::CurvePoint& point, std::int64_t step) const {
    if (kind == Kind::Step) return static_cast<double>(step) >= value;
    return kind != Kind::Epoch && (kind == Kind::Heat ? point.heat : point.temperature) <= value;
  }
  bool operator==(const Until&) const = default;
};

/// Steers a run that is under way.
using Command = std::variant<tour::Watch, HoldHeat, Pace, Until>;

struct FilterRequest {
  std::shared_ptr<const filter::Signal> signal;
  Settings settings;
  filter::BankSpec bank;
  bool plots = false;    ///< also make Snapshot::spectrum
  bool check = false;    ///< also compare an excerpt with the reference
  bool measure = false;  ///< also make Snapshot::measured
  filter::Scope scope;
  filter::Weighting weighting = filter::Weighting::Z;
  std::int64_t chunkFrames = 0;        ///< 0 leaves it to the engine
  std::optional<int> spectrumChannel;  ///< from 0; none for all
};

/// Write the sum of the equaliser's bands with their gains, or each band to a file of its own. No file is
/// replaced before all are complete. The last update lists them, and has a warning for each that clipped.
struct ExportRequest {
  std::shared_ptr<const filter::Signal> signal;
  Settings settings;
  filter::BankSpec bank;
  filter::Gains gains;
  std::optional<filter::Range> range;  ///< none for all of it
  QString path;
  AudioFormat format;            ///< see AudioFormat::of
  bool eachBand = false;         ///< at `bandPath`s: the remainders too, but no band that is muted
  double outputGainDb = 0;       ///< on top of `gains`; see Clipping::safeGainDb
  QStringList inputPaths;        ///< the signal's file, and any other that must not be replaced
  std::int64_t chunkFrames = 0;  ///< 0 leaves it to the engine
  bool ofSample = false;         ///< the signal is a built-in one
};

/// Work out what the gains do to a spectrum. The picture is a MixResponse.
struct MixResponseRequest {
  filter::BankSpec bank;
  int sampleRate = 0;
  filter::Gains gains;
  std::size_t bins = 0;                                ///< of the PowerSpectrum
  std::shared_ptr<const filter::Equaliser> equaliser;  ///< from the last response for this bank; may be null
};

struct MixResponse {
  std::shared_ptr<const filter::Equaliser> equaliser;
  std::vector<double> powerGains;  ///< for smoothSpectrum
};

/// Train a classifier. The pictures are lvq::Snapshots, and the first shows the start.
struct TrainRequest {
  std::shared_ptr<const lvq::Dataset> dataset;
  Settings settings;
  lvq::Recipe recipe;
  QString outPath;       ///< for the model
  bool watched = false;  ///< false: there is a picture only when the run pauses or ends, and it has no plane
  Pace pace;
};

/// The picture is an lvq::Classification. `dataset` was read for `model`; see VectorOptions.
struct ClassifyRequest {
  std::shared_ptr<const lvq::Dataset> dataset;
  std::shared_ptr<const lvq::Model> model;
  Settings settings;
  QString outPath;  ///< for the answers, as CSV
};

/// Time each rung of the search over the main file's rows. The picture is an lvq::Ladder, a rung longer each
/// time.
struct LadderRequest {
  std::shared_ptr<const lvq::Dataset> dataset;
  std::shared_ptr<const lvq::Model> model;
  DeviceChoice device;
};

/// Run a workbench's rungs on one input. The picture is a lab::Race, a rung longer each time; or with a knob,
/// a lab::Sweep, a race longer each time.
struct RaceRequest {
  lab::Subject subject;              ///< its values may hold lab::kRepeats and lab::kPatience
  DeviceChoice device;               ///< which card runs after the CPU, if any does
  std::vector<std::string> methods;  ///< empty for all, or for the knob's
  const lab::Knob* knob = nullptr;
  std::vector<double> knobValues;  ///< empty for the knob's own
};

/// Measure the CPU, and then the chosen card, or on auto every card. The picture lists their lab::Ceilings.
struct CalibrateRequest {
  DeviceChoice device;
};

using Request = std::variant<LoadRequest, TourRequest, FilterRequest, ExportRequest, MixResponseRequest,
                             TrainRequest, ClassifyRequest, LadderRequest, RaceRequest, CalibrateRequest>;

/// Where a run is really happening.
struct Venue {
  Device device;
  std::string method;
  Device cpu;            ///< runs the CPU stages of a CUDA run
  std::string fallback;  ///< one line on why `auto` found no card; empty otherwise
};

struct Progress {
  QString stage;
  double share = 0;
};

using Picture =
    std::variant<std::monostate, Input, std::shared_ptr<const tour::Snapshot>,
                 std::shared_ptr<const filter::Snapshot>, std::shared_ptr<const MixResponse>,
                 std::shared_ptr<const lvq::Snapshot>, std::shared_ptr<const lvq::Classification>,
                 std::shared_ptr<const lvq::Ladder>, std::shared_ptr<const lab::Race>,
                 std::shared_ptr<const lab::Sweep>, std::shared_ptr<const std::vector<lab::Ceilings>>>;

/// All that has happened since the last update. Of the first three only the latest is kept; the lists are
/// whole.
struct Update {
  Picture picture;
  std::optional<Progress> progress;
  std::optional<Venue> venue;
  std::optional<Findings> findings;  ///< of a load, once
  std::vector<Timing> timings;
  std::vector<tour::CurvePoint> curve;
  std::vector<lvq::CurvePoint> learningCurve;
  std::vector<std::string> warnings;
  std::vector<WrittenAudio> written;  ///< by an export, once
  std::vector<Timing> steps;          ///< the worker's own, in kStepLane
  lab::AllocationCounts allocations;
  std::vector<lab::MemoryReading> memory;  ///< some each second, and one after the run's memory is freed
  std::vector<TimingTable::Row> folded;    ///< from a Take only: timings of which it has kept just the sums
};

struct Outcome {
  enum class Kind { Done, Cancelled, Failed };

  RunId id = 0;
  Kind kind = Kind::Done;
  std::string message;      ///< why it failed
  bool wrongUsage = false;  ///< the settings were at fault
  double seconds = 0;       ///< wall time, without pauses and without starting CUDA
  bool cardFailed = false;  ///< the card was at fault, so the CPU is worth a try
  bool diverged = false;    ///< the last picture is already spoilt, and must not replace a good file
};

}  // namespace ks::app
