#pragma once

#include <QStringList>
#include <vector>

namespace ks::app {

inline constexpr const char* kHandoutHtml = "handout.html";
inline constexpr const char* kHandoutPdf = "handout.pdf";
inline constexpr const char* kAnswersPdf = "handout.answers.pdf";  ///< no figure can have this name

/// A lesson as it is read afterwards.
struct Handout {
  struct Part {
    enum class Kind { Heading, Text, Answer, Figure };

    Kind kind = Kind::Text;
    QString html;   ///< of one paragraph, list or table, or of a whole answer; for a figure, of its caption
    QString title;  ///< plain text: what a figure shows, for those who cannot see it
    QByteArray png;
    QString film;           ///< what the frames show
    QByteArrayList frames;  ///< JPEG pictures of how the figure came about
  };

  QString title;
  QString summary;
  std::vector<Part> parts;
};

/// One file, which loads nothing. It shows a step at a time, plays the films, and folds the answers.
QByteArray handoutHtml(const Handout& handout);

/// A4. A heading stays with what follows it, and a figure with its caption. It holds no date.
QByteArray handoutPdf(const Handout& handout, bool withAnswers);

}  // namespace ks::app
