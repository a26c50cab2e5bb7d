#pragma once

#include <QColor>
#include <QFont>
#include <QRectF>
#include <string_view>
#include <vector>

class QPainter;

// Text in the hand-painted views. None of it is taken for markup.

namespace ks::ui {

QString oneLine(std::string_view name);  ///< a user's name, without breaks and not absurdly long
QString formatValue(double value);       ///< "0.0052", "−12.6", "101,300", "1.2e+30"

QFont fontOf(int pixels, bool strong = false);
double widthOf(const QString& content, const QFont& font);

/// One line, shortened to fit, halfway down `box`.
void paintText(QPainter& painter, const QRectF& box, const QString& content, const QColor& colour,
               Qt::Alignment alignment = Qt::AlignLeft);

/// The same for a user's name. A long one keeps both ends, since names often differ only at one.
void paintName(QPainter& painter, const QRectF& box, const QString& name, const QColor& colour,
               Qt::Alignment alignment = Qt::AlignLeft);

/// The first of the wordings that fits, or else the last.
QString firstThatFits(std::initializer_list<QString> wordings, double width, const QFont& font);

/// A name under an axis that rises to its right end, at `anchor`.
void paintSlanted(QPainter& painter, const QPointF& anchor, double length, const QString& content,
                  const QColor& colour);
inline constexpr double kSlantRise = 0.707;  ///< of its length

/// Says why a panel has nothing to show.
void paintNote(QPainter& painter, const QRectF& box, const QString& note);

/// Round values from `low` to `high`, no more than about `most`.
std::vector<double> roundTicks(double low, double high, double most);

}  // namespace ks::ui
