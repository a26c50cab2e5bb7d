// What an output may replace. A slip on the command line, such as `--levels *.wav`, names a file that the
// user wants to keep; running a command again names its own earlier output. Only the content tells them
// apart.
#pragma once

#include <QString>
#include <optional>
#include <string>
#include <string_view>

namespace ks::app {

enum class Output {
  Tour,
  Cities,
  Audio,
  SampleAudio,  ///< written without an input file, so it replaces no audio that was made from one
  Taps,
  Bank,
  Levels,
  History,  ///< of the level over time
  Model,
  Answers,
  Trace,
  Recording,
  Workspace,
  Figure,  ///< also a screenshot, or a frame of an animation
  Film,
  Handout,
  Lesson,
  Kernel  ///< its source
};

/// Files whose format does not show where they come from carry one of these, near their start or their end.
inline constexpr std::string_view kAudioMark = "Kernelscope audio";
inline constexpr std::string_view kSampleAudioMark = "Kernelscope audio, from a built-in sample";
inline constexpr std::string_view kTapsMark = "Kernelscope taps";

/// A picture or a film with its mark, which shows nowhere and holds no data. A PDF names its creator instead.
QByteArray markedAsOurs(QByteArray picture);

/// The line of titles that a table is about to get, if it has more than the fixed ones of its kind. None
/// while that is not known yet.
using NextTitles = std::optional<std::string>;

/// If `path` holds something else than an output of that kind, or a table of that kind to which something was
/// added, a clause that says so. Empty if there is no file, or an empty one.
QString whyNotReplaced(const QString& path, Output kind, const NextTitles& next = "");

}  // namespace ks::app
