#pragma once

#include <qcustomplot.h>

#include "gpu/filter/bank_picture.h"

namespace ks::ui {

struct ResponseOptions {
  enum class Kind { Magnitude, Phase, GroupDelay, Impulse, Step, Sum, Linear };
  enum class Zoom { Bank, Band, PassBand };

  Kind kind = Kind::Magnitude;
  Zoom zoom = Zoom::Bank;
  bool mask = true;
  bool input = true;
  bool causal =
      true;  ///< time counts from the first tap, as in an exported filter, and not from the middle one
  bool measured = false;
  bool cursors = false;

  bool inTime() const { return kind == Kind::Impulse || kind == Kind::Step; }
  bool inOctaves() const { return !inTime() && kind != Kind::Linear; }
  bool inDecibels() const { return kind == Kind::Magnitude || kind == Kind::Sum; }
};

struct ResponseTrace {
  enum class Role { Input, Skirt, Remainder, Band, Chosen, Stems, SecondSum, Sum, Measured };

  Role role;
  int band = 0;
  QVector<QCPGraphData> points;  ///< NaN breaks the line
};

/// One kind of plot of one picture, in the units of its axes: Hz or ms along x. All it is given must outlive
/// it.
class ResponseTraces {
 public:
  ResponseTraces(const filter::BankPicture& picture, const ResponseOptions& options,
                 const filter::Curve& input);

  QCPRange limits() const;  ///< of x
  QCPRange home() const;    ///< of x, for the chosen zoom
  QCPRange heightFor(const std::vector<ResponseTrace>& traces, QCPRange x) const;
  QString xTitle() const;
  QString yTitle() const;

  /// From the back to the front, with about one point for each of `pixels`.
  std::vector<ResponseTrace> traces(QCPRange x, int pixels) const;

  /// Of the main curve, exactly; NaN where it has none.
  double valueAt(double x) const;
  double snap(double x) const;  ///< to a tap, in a plot over time
  QString writeX(double x) const;
  QString writeY(double y) const;

  /// The figures of the whole plot, in a line.
  QString summary() const;

 private:
  const filter::Band& band() const { return picture_.bands[picture_.chosen]->band; }
  int origin(const filter::CloseUp& filter) const;  ///< the tap at time 0
  double valueOf(const filter::CloseUp& filter, double x) const;
  QVector<QCPGraphData> overFrequency(const filter::CloseUp& filter, QCPRange x, int pixels) const;
  QVector<QCPGraphData> overTime(const filter::CloseUp& filter, QCPRange x, int pixels) const;
  void addBands(std::vector<ResponseTrace>& traces, QCPRange x) const;
  void addDelays(std::vector<ResponseTrace>& traces) const;
  void addSums(std::vector<ResponseTrace>& traces, QCPRange x, int pixels) const;
  QCPRange sumRange() const;

  const filter::BankPicture& picture_;
  const ResponseOptions& options_;
  const filter::Curve& input_;
};

QString formatFixed(double value, int decimals);  ///< with a typeset minus, and never "−0"

}  // namespace ks::ui
