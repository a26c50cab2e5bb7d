#pragma once

#include <QWidget>

#include "app/shell/background.h"
#include "gpu/lab/trace.h"

namespace ks::app {

/// Asks where the trace, as it is now, is to go. A million events take a few seconds to write.
void exportTrace(QWidget* window, const lab::Trace& trace, Background& background);

}  // namespace ks::app
