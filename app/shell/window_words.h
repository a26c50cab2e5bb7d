#pragma once

#include <QString>
#include <string_view>

namespace ks::app {

/// Readers and jobs name the command line's flags in their advice. This names the window's controls instead.
QString inWindowWords(std::string_view message);

/// The title of the button that follows an Outcome whose `cardFailed` is set.
inline constexpr const char* kGoOnWithCpu = "Go on with the CPU";

}  // namespace ks::app
