#pragma once

#include <QStringList>
#include <vector>

namespace ks::app {

/// A lesson as it is read afterwards.
struct Handout {
  struct Part {
    enum class Kind { Heading, Text, Figure };

    Kind kind = Kind::Text;
    QString html;   ///< of one paragraph, list or table; for a figure, of its caption
    QString file;   ///< a figure's PNG, beside the handout
    QString title;  ///< what that shows, for those who cannot see it
    QByteArray png;
  };

  QString title;
  QString summary;
  std::vector<Part> parts;
};

/// It carries its font, and finds its pictures beside it.
QByteArray handoutHtml(const Handout& handout);

/// A4. A heading stays with what follows it, and a figure with its caption. It holds no date.
QByteArray handoutPdf(const Handout& handout);

}  // namespace ks::app
