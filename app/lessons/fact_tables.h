#pragma once

#include <cmath>

#include "app/lessons/facts.h"
#include "app/lessons/words.h"

// What the files with the facts share.

namespace ks::app::facts {

using Unit = Fact::Unit;

template <class... From>
struct FactRow {
  const char* name;
  Fact (*read)(const From&...);
};

template <class... From>
using FactTable = std::vector<FactRow<From...>>;

inline Fact count(auto value) {
  return {Unit::Count, static_cast<double>(value)};
}

inline Fact text(std::string_view words) {
  return {.before = ui::text(words)};
}

inline Fact milliseconds(double value) {
  return {Unit::Milliseconds, value};
}

template <class... From>
auto pickField(Words& words, const QString& kind, const FactTable<From...>& fields) {
  return fields[words.pick(kind, namesIn(fields))].read;
}

template <class Snapshot>
const Snapshot& snapshotOf(const Results& results) {
  const auto snapshot = results.run.snapshot<Snapshot>();
  if (!snapshot) refuse("the run has no result yet");
  return *snapshot;
}

/// Facts of several words. `find` reads those after the first.
struct Family {
  const char* name;
  bool needsRun;
  FactReader (*find)(Words&, const FactScope&);
};

}  // namespace ks::app::facts
