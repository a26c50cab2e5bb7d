#pragma once

#include "app/cli/flags.h"
#include "app/filter/cli/filter_options.h"

namespace ks::app {

void addBankFlag(CLI::App& command, FilterOptions& options);
void addFilterFlags(CLI::App& command, FilterOptions& options, Values& values);

}  // namespace ks::app
