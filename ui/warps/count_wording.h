#pragma once

#include <QColor>
#include <QString>

#include "gpu/warps/result.h"

// The model's counts and verdicts, in the words and colours that all of the page uses.

namespace ks::ui {

/// Less is not worth a mark.
inline constexpr double kNotableWaste = 0.05;

inline std::int64_t globalRequestsIn(const warps::Counts& counts) {
  return counts.globalLoadRequests + counts.globalStoreRequests + counts.globalAtomicRequests;
}

inline std::int64_t sharedRequestsIn(const warps::Counts& counts) {
  return counts.sharedLoadRequests + counts.sharedStoreRequests;
}

QString formatTally(std::int64_t count);                        ///< "2,048", or "–" for none
QString formatQuotient(std::int64_t part, std::int64_t whole);  ///< "4", "4.12", or "–" without a whole
QString formatWholePercent(double share);                       ///< "0%" and "100%" only if they are exact
QString formatActiveLanes(const warps::Counts& counts);         ///< "97%"
QString formatIntensity(const warps::Counts& counts);           ///< the operations for each byte

/// Green for none, and then from warm to rose.
QColor inkOfWaste(double share);

/// The greatest waste: "8× sectors", "32× banks" or "50% idle". Else "ok" if memory is touched, or nothing.
QString wasteFigure(const warps::Counts& counts);

/// A sentence for each kind of cost, a line each.
QString wasteAccount(const warps::Counts& counts);

struct RunVerdict {
  QString figure;  ///< such as "Correct" or "2 faults"
  QString caption;
  bool good = false;
};

RunVerdict verdictOn(const warps::Result& result);

}  // namespace ks::ui
