#pragma once

#include <QJsonArray>

#include "app/lessons/lesson.h"
#include "app/session/take.h"
#include "gpu/jobs/lab_jobs.h"

// What the window holds, as the lines of a script. All throw Error.

namespace ks::app::lines {

/// An input that has no origin is written into `spareFolder`, and so are imported taps.
QString load(const Input& input, const Origins& origins, const QString& spareFolder);
QStringList settings(const Request& request, const QString& spareFolder);

/// `run`, as far as the take has got; empty if it has not got anywhere.
QString run(const RunRecord& take);
QString race(const RaceRequest& request);

/// Of Stage::view. Without `ran` it leaves out what needs a result.
QStringList view(const QJsonObject& view, const Input& input, bool ran);

// For the workbenches' vocabularies.
QString exact(double value);
QString rounded(const QJsonValue& value, int digits);
QString rangeOf(const QJsonArray& ends);
QString sparePath(const QString& folder, const QString& name);  ///< in a new folder within `folder`

}  // namespace ks::app::lines
