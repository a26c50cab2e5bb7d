#pragma once

#include "app/lessons/lesson.h"
#include "app/session/take.h"

// What the window holds, as the lines of a script. All throw Error.

namespace ks::app::lines {

/// An input that has no origin is written into `spareFolder`, and so are imported taps.
QString load(const Input& input, const Origins& origins, const QString& spareFolder);
QStringList settings(const Request& request, const QString& spareFolder);

/// `run`, as far as the take has got; empty if it has not got anywhere.
QString run(const Take& take);
QString race(const RaceRequest& request);

/// Of Stage::view. Without `ran` it leaves out what needs a result.
QStringList view(const QJsonObject& view, const Input& input, bool ran);

}  // namespace ks::app::lines
