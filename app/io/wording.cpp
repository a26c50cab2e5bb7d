#include "app/io/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/io/text.h"

namespace ks::app {
namespace {

std::string worded(const Message& message, bool withFlags) {
  if (message.remedies.empty()) return message.text;
  const bool sentence = message.text.ends_with('.');
  std::string text = message.text.substr(0, message.text.size() - (sentence ? 1 : 0));
  for (const char* joint = "; "; const Remedy& remedy : message.remedies) {
    text += std::exchange(joint, ", or ") + remedy.action;
    if (withFlags)
      text += fmt::format(" with --{}{}{}", remedy.setting, remedy.value.empty() ? "" : " ", remedy.value);
  }
  return sentence ? text + '.' : text;
}

}  // namespace

std::string inTerminalWords(const Message& message) {
  return worded(message, true);
}

std::vector<std::string> inTerminalWords(const Messages& messages) {
  std::vector<std::string> texts(messages.size());
  std::ranges::transform(messages, texts.begin(),
                         [](const Message& message) { return worded(message, true); });
  return texts;
}

QString inWindowWords(const Message& message) {
  return QString::fromStdString(worded(message, false));
}

void addWarnings(Messages& messages, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) messages.push_back({text});
}

std::string statementOf(const Reading& reading) {
  return oneLine(fmt::format("{}", fmt::join(reading.understood, "; ")));
}

}  // namespace ks::app
