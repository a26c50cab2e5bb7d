#pragma once

#include <QStringList>

#include "app/io/attachments.h"
#include "app/workbench.h"
#include "gpu/jobs/lab_jobs.h"

namespace ks::ui {
struct RunSummary;
}

namespace ks::app {

/// The places in which a workbench keeps runs. A ladder is a race that is shown on the workbench's own page,
/// in the view of that name.
enum class Slot { Run, Pinned, Ladder, Race, Sweep };

/// In the order of Slot, as files store them.
inline constexpr std::array kSlotNames{"run", "pinned", "ladder", "race", "sweep"};

inline const char* nameOf(Slot slot) {
  return kSlotNames.at(static_cast<int>(slot));
}

/// What the shared code has to know of a workbench's requests, results and curves. A request may also be a
/// race on the workbench's input.
class RunRules {
 public:
  RunRules() = default;
  RunRules(const RunRules&) = delete;
  RunRules& operator=(const RunRules&) = delete;
  virtual ~RunRules() = default;

  virtual Slot slotOf(const Request& /*request*/) const { return Slot::Run; }

  /// Whether any of the points gets to the place. `before` points came earlier.
  virtual bool reaches(const Until& /*place*/, const Series& /*curve*/, std::int64_t /*before*/) const {
    return false;
  }
  virtual double secondsAtEnd(const Series& /*curve*/) const { return 0; }

  /// About how much memory a result takes.
  virtual std::size_t bytesOf(const Shared& /*result*/) const { return 1 << 20; }

  /// Whether a run with these values ends with the same result each time.
  virtual bool repeats(const Values& /*values*/) const { return true; }
  virtual bool changesResult(const Parameter& /*parameter*/) const { return true; }

  /// Whether two requests of one type ask for the same, besides their inputs' names and shapes and their
  /// values.
  virtual bool alike(const Request& wanted, const Request& held) const = 0;

  /// For a caption: the request's choices in the workbench's own words. It takes those out of `values`.
  virtual QStringList describe(const Request& /*request*/, Values& /*values*/) const { return {}; }

  /// Those of a run's values that its race takes over, with the `seconds` that the lab may give each rung.
  virtual Values raceValues(const Values& values, std::optional<double> seconds) const = 0;
  virtual void equip(lab::Subject& /*subject*/, const Request& /*run*/) const {}

  /// Takes out what is the user's but the input. Returns whether the rest gives the same run.
  virtual bool anonymise(Request& request) const = 0;
  virtual Attachments anonymised(const Attachments& /*attachments*/) const { return {}; }

  /// For the lab's comparison. Returns whether the request is the workbench's own run.
  virtual bool beginSummary(const Request& request, ui::RunSummary& summary) const = 0;
  virtual void summarise(const Update& update, ui::RunSummary& summary) const = 0;
};

/// None for a request whose runs are not kept, such as an export.
std::optional<Slot> slotOf(const Request& request);

/// A race on the input of a workbench's own run.
RaceRequest raceFor(const Request& run, std::optional<double> seconds = {});

/// Those of its settings, or of its race's subject.
Values valuesOf(const Request& request);

}  // namespace ks::app
