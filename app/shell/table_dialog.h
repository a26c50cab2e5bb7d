#pragma once

#include "app/shell/workbench_files.h"

namespace ks::app {

/// Shows the top of a table as it is read, and lets the user change how. Each change is tried on the file, so
/// that what is accepted opens. `chosen` gets the request that reads it so.
void askHowToRead(QWidget* parent, Ledger& ledger, const LoadRequest& source,
                  const std::function<void(const LoadRequest&)>& chosen);

}  // namespace ks::app
