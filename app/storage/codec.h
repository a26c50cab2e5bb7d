#pragma once

#include "app/session/load_request.h"
#include "app/storage/fields.h"
#include "app/storage/values.h"
#include "gpu/jobs/lab_jobs.h"

namespace ks::app {

struct BenchState;

/// How one type of request is stored, with its results and its curve.
struct RunKind {
  const char* name;
  Request blank;
  std::function<void(Fields&, Request&)> storeRequest;
  std::function<void(Fields&, Shared& result, const Request&)> storeResult;
  std::function<void(Fields&, Series&)> storeCurve;  ///< may be empty
};

/// Null for a request whose runs are not stored.
const RunKind* kindOf(const Request& request);

void storeUpdate(Fields& f, Update& update, const Request& request, const RunKind& kind);

/// `result` is set by reading.
template <class Shown, class Store>
void storeAs(Fields& f, Shared& result, const Store& store) {
  std::shared_ptr<const Shown> held = result.as<Shown>();
  f.check(f.reading() || held, "", "it is of another kind than was asked for");
  f.held(held, store);
  if (f.reading()) result = held;
}

template <class Asked, class Shown>
RunKind runKind(const char* name, void (*storeRequest)(Fields&, Asked&),
                void (*storeResult)(Fields&, Shown&, const Asked&),
                std::function<void(Fields&, Series&)> storeCurve = {}) {
  return {name, Asked(), [=](Fields& f, Request& request) { storeRequest(f, *request.as<Asked>()); },
          [=](Fields& f, Shared& result, const Request& request) {
            storeAs<Shown>(f, result,
                           [&](Fields&, Shown& shown) { storeResult(f, shown, *request.as<Asked>()); });
          },
          std::move(storeCurve)};
}

template <class Point>
std::function<void(Fields&, Series&)> curveOf(void (*store)(Fields&, std::vector<Point>&)) {
  return [store](Fields& f, Series& curve) {
    std::vector<Point> points(curve.as<Point>().begin(), curve.as<Point>().end());
    f.check(points.size() == curve.size(), "curve", "it is of another kind of run");
    store(f, points);
    for (std::size_t index = 0; f.reading() && index < points.size(); ++index) curve.add(points[index]);
  };
}

/// How a workbench's inputs and runs are kept in workspaces and recordings.
class Codec {
 public:
  struct Size {
    double bytes = 0;       ///< in memory, or for a stream if it were
    bool streamed = false;  ///< it is read from its file as it is needed
    bool partial = false;   ///< only a part of it is there
  };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  const char* pool = "";       ///< of its inputs
  std::vector<RunKind> kinds;  ///< the first is the workbench's own run

  /// A sentence on what a recording plays in place of an input that is gone. Null if no result means anything
  /// without the input, which is then always held.
  const char* standInRemark = nullptr;
  bool thinsCurve = false;  ///< late in a long run, a recording repeats a few points in place of all

  /// An input that is not `whole` has just enough to tell whether results still apply to it.
  virtual void storeInput(Fields& f, Input& input, bool whole) const = 0;

  /// What the keys of the reader's options do not cover.
  virtual void storeSource(Fields& /*f*/, LoadRequest& /*source*/) const {}
  virtual void storeSubject(Fields& /*f*/, lab::Subject& /*subject*/) const {}
  virtual void storeAttachments(Fields& f, BenchState& bench) const = 0;

  virtual Size sizeOf(const Input& /*input*/) const { return {}; }
  virtual bool sameShape(const Input& one, const Input& other) const = 0;
  /// Options that may bring an input, as it was just `read`, to the `shape` that was stored.
  virtual Remedies remediesFor(const Input& /*read*/, const Input& /*shape*/) const { return {}; }

  virtual Input standIn(Fields& /*f*/, const Input& shape) const { return shape; }

  /// If the input that has just been read was stored in part, a warning that says so.
  virtual std::string remarkOnPart(const Fields& /*f*/, const Input& /*input*/) const { return {}; }

  /// If stored results may be of only the start of an unchanged file: that start and a few words for its
  /// extent.
  virtual std::pair<Input, std::string> startOf(const Input& /*input*/, const Input& /*shape*/) const {
    return {};
  }

  // For recordings.
  virtual Request withLeastInput(Request request) const { return request; }
  virtual Shared compacted(const Shared& result) const { return result; }

  /// The bytes for the passing results of a short run of the first kind.
  virtual double passingBytes(const Request& request) const = 0;
};

}  // namespace ks::app
