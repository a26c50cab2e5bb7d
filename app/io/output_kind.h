// What an output may replace. A slip on the command line, such as `--levels *.wav`, names a file that the
// user wants to keep; running a command again names its own earlier output. Only the content tells them
// apart.
#pragma once

#include <QString>
#include <optional>
#include <string>
#include <string_view>

namespace ks::app {

/// A kind of file that Kernelscope writes, and how to know one. A workbench can define its own.
struct Output {
  std::string_view title;  ///< it follows "it is not"
  /// A regular expression on the bytes of the file's start and of its end, with a line break between them. In
  /// a CSV table, the group `titles` holds those that are always ours.
  std::string_view pattern;

  bool operator==(const Output&) const = default;

  static const Output Tour, Cities, Audio, Taps, Bank, Levels, Model, Answers;
  static const Output SampleAudio;  ///< written without an input file, so it replaces no audio made from one
  static const Output History;      ///< of the level over time
  static const Output Trace, Recording, Workspace, Film, Handout, Lesson;
  static const Output Figure;  ///< also a screenshot, or a frame of an animation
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
