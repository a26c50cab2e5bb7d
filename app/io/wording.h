#pragma once

// A message and its remedies as a sentence.

#include <QString>

#include "gpu/runtime/error.h"

namespace ks::app {

struct Reading;

/// With each remedy's flag: "...; leave it out with --ignore id".
std::string inTerminalWords(const Message& message);
std::vector<std::string> inTerminalWords(const Messages& messages);

/// With only what is to be done: "...; leave it out". The window has a button for it.
QString inWindowWords(const Message& message);

/// For warnings that have no remedy.
void addWarnings(Messages& messages, const std::vector<std::string>& texts);

/// The button for kOnTheCpu.
inline constexpr const char* kGoOnWithCpu = "Go on with the CPU";

/// The clauses that a reading has understood, as one line.
std::string statementOf(const Reading& reading);

}  // namespace ks::app
