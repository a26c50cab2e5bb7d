#pragma once

#include <QString>
#include <string_view>

namespace ks::app {

/// Readers and jobs name the command line's flags in their advice. This names the window's controls instead.
QString inWindowWords(std::string_view message);

}  // namespace ks::app
