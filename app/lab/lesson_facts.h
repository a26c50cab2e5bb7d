#pragma once

#include "app/lessons/fact_tables.h"

namespace ks::app::facts {

/// Which rung of a race or a ladder is meant.
struct RungChoice {
  Backend side = Backend::Cpu;
  QString method;  ///< empty for the device itself

  /// `cost` is that of a rung that ran; the fastest has the least.
  template <class Rung, class Cost>
  const Rung& among(const std::vector<Rung>& rungs, const Cost& cost) const {
    const Rung* found = nullptr;
    std::string why = "it was not among the methods";
    for (const Rung& rung : rungs) {
      QString name = ui::text(rung.method);
      if constexpr (requires { rung.oneThread; }) name += rung.oneThread ? "-one-core" : "";
      if (rung.device.backend != side || (name != method && method != "fastest" && !method.isEmpty()))
        continue;
      if (!rung.unavailable.empty()) {
        why = rung.unavailable;
      } else if (found == nullptr || cost(rung) < cost(*found)) {
        found = &rung;
      }
    }
    if (found != nullptr) return *found;
    if (side == Backend::Cuda && std::ranges::none_of(rungs, [](const Rung& rung) {
          return rung.device.backend == Backend::Cuda && rung.unavailable.empty();
        }))
      refuse("no rung ran on a card; put 'set device gpu' before the race, the sweep or the ladder");
    refuse(QString("%1 did not run there: %2").arg(cite(method), ui::text(why)));
  }
};

/// Reads a side, and then "device" or a method.
RungChoice pickRung(Words& words, const FactScope& scope);

FactReader race(Words& words, const FactScope& scope);
FactReader sweep(Words& words, const FactScope& scope);
FactReader crossover(Words& words, const FactScope& scope);

}  // namespace ks::app::facts
