#pragma once

#include "gpu/lab/subject.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/method.h"

namespace ks::lab {

struct Entrant {
  MethodInfo info;
  std::size_t row = 0;  ///< in its workbench's table of methods
  bool oneThread = false;
};

/// One rung, set up to do a course's job again and again.
class Racer {
 public:
  Racer() = default;
  Racer(const Racer&) = delete;
  Racer& operator=(const Racer&) = delete;
  virtual ~Racer() = default;

  /// Goes back to the start, off the clock. Lap 0 is the warm-up.
  virtual void start(int lap) = 0;

  /// Does some milliseconds of the job, and returns the share that is done.
  virtual double step() = 0;

  // The rest is asked off the clock.

  /// For tours: the best so far.
  virtual std::optional<double> length() const { return std::nullopt; }
  virtual std::vector<int> order() const { return {}; }

  /// Adds what only the racer knows to a lap that has ended.
  virtual void sign(Lap& /*lap*/) {}

  /// See Rung::difference. Asked once, after the last lap.
  virtual std::optional<double> difference() { return std::nullopt; }
};

/// One job that all the rungs of a workbench can do.
class Course {
 public:
  Course() = default;
  Course(const Course&) = delete;
  Course& operator=(const Course&) = delete;
  virtual ~Course() = default;

  /// Fills in the contest, the input, the job, and what playing it back needs.
  virtual void describe(Race& race) const = 0;
  virtual std::vector<Entrant> entrants() const = 0;

  /// The course must outlive the racer. Throws Error if that rung cannot do this job.
  virtual std::unique_ptr<Racer> enter(Context& context, const Entrant& entrant) = 0;
};

/// A table of methods as entrants. The tables list each device's best first, and the card's before the CPU's.
std::vector<Entrant> fromTheFoot(std::span<const MethodInfo> methods);

/// "60,000 samples", "1 sample".
std::string counted(double count, std::string_view noun, std::string_view plural = {});

// `context` holds what the rungs share, and must outlive the course.
std::unique_ptr<Course> makeTourCourse(const Subject& subject);
std::unique_ptr<Course> makeFilterCourse(Context& context, const Subject& subject);
std::unique_ptr<Course> makeSearchCourse(Context& context, const Subject& subject);
std::unique_ptr<Course> makeTrainingCourse(const Subject& subject);

std::unique_ptr<Course> makeCourse(Context& context, Contest contest, const Subject& subject);

}  // namespace ks::lab
