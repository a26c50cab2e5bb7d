#include "ui/filter/design_plot.h"

#include "ui/common/format.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

constexpr double kGrabPixels = 6;
constexpr double kSlackPixels = 3;  // a click may wander this far

/// Text on a rounded patch, beside `anchor` or centred on it, and always inside `room`.
void paintTag(QPainter& painter, const QString& content, QPointF anchor, int side, const QRectF& room) {
  QRectF box(0, 0, painter.fontMetrics().horizontalAdvance(content) + 10, 17);
  box.moveCenter(anchor + QPointF(side * (box.width() / 2 + 7), 0));
  box.moveLeft(std::max(room.left(), std::min(box.left(), room.right() - box.width())));
  painter.setPen(theme().border);
  painter.setBrush(withAlpha(theme().card, 0.92));
  painter.drawRoundedRect(box, 4, 4);
  painter.setPen(theme().text);
  painter.drawText(box, Qt::AlignCenter, content);
}

}  // namespace

DesignPlot::DesignPlot() {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
}

void DesignPlot::setBands(const std::vector<filter::BandSpec>& bands, int chosen) {
  bands_ = bands;
  chosen_ = chosen;
  update();
}

bool DesignPlot::editable() const {
  return picture() != nullptr && !bands_.empty() && options().inDecibels();
}

double DesignPlot::hertzOf(Edge edge) const {
  const filter::BandSpec& band = bands_[edge.band];
  const double hertz = edge.upper ? band.highHz : band.lowHz;
  // An edge beyond the Nyquist frequency waits at it, where it can be grabbed.
  return edge.upper && std::isfinite(hertz) ? std::min(hertz, picture()->sampleRate / 2.0) : hertz;
}

std::optional<DesignPlot::Edge> DesignPlot::edgeAt(QPointF point) const {
  if (!editable() || point.y() < axisRect()->top() || point.y() > axisRect()->bottom()) return std::nullopt;
  std::optional<Edge> nearest;
  double least = INFINITY;
  for (int band = 0; band < std::ssize(bands_); ++band) {
    const double low = pixelOf(std::max(hertzOf({band, false}), 1e-3), 0).x();
    const double high = pixelOf(std::min(hertzOf({band, true}), 1e9), 0).x();
    for (const bool upper : {false, true}) {
      const double pixel = upper ? high : low;
      const double distance = std::abs(pixel - point.x());
      // Between narrow bands there must be room left to pan. The chosen band's edges come first.
      const double reach = band == chosen_ ? kGrabPixels : std::min(kGrabPixels, (high - low) / 4);
      const double rank =
          distance - (band == chosen_ ? kGrabPixels : (point.x() > low && point.x() < high ? 0.1 : 0));
      if (distance <= reach && rank < least && pixel >= axisRect()->left() - 1 &&
          pixel <= axisRect()->right() + 2) {
        least = rank;
        nearest = {band, upper};
      }
    }
  }
  return nearest;
}

double DesignPlot::cursorX(int cursor) const {
  const std::optional<double> placed = cursors_[options().inTime() ? 1 : 0][cursor];
  const bool inView = placed && xAxis->range().contains(*placed);
  return model().snap(inView ? *placed : xAt(axisRect()->left() + axisRect()->width() * (cursor + 1) / 3.0));
}

std::optional<int> DesignPlot::cursorAt(QPointF point) const {
  if (picture() == nullptr || !options().cursors) return std::nullopt;
  for (const int cursor : {1, 0}) {
    if (std::abs(pixelOf(cursorX(cursor), 0).x() - point.x()) <= kGrabPixels) return cursor;
  }
  return std::nullopt;
}

std::optional<int> DesignPlot::bandAt(QPointF point) const {
  if (picture() == nullptr || options().inTime() || !axisRect()->rect().contains(point.toPoint()))
    return std::nullopt;
  const double hertz = xAt(point.x());
  std::optional<int> narrowest;
  double least = INFINITY;
  for (int index = 0; index < std::ssize(picture()->bands); ++index) {
    const filter::Band& band = picture()->bands[index]->band;
    if (hertz >= band.lowHz && hertz <= band.highHz && band.highHz - band.lowHz < least) {
      least = band.highHz - band.lowHz;
      narrowest = index;
    }
  }
  return narrowest;
}

double DesignPlot::xAt(double pixel) const {
  return std::clamp(xAxis->pixelToCoord(pixel), xAxis->range().lower, xAxis->range().upper);
}

QString DesignPlot::readout() const {
  if (picture() == nullptr) return {};
  const ResponseTraces traces = model();
  const auto write = [&](double x, double y) { return traces.writeX(x) + ", " + traces.writeY(y); };
  if (options().cursors) {
    const double a = cursorX(0);
    const double b = cursorX(1);
    const QString octaves = options().inTime() ? "" : " (" + formatFixed(std::log2(b / a), 2) + " octaves)";
    return QString("A: %1   ·   B: %2   ·   B − A: %3%4, %5")
        .arg(write(a, traces.valueAt(a)), write(b, traces.valueAt(b)), traces.writeX(b - a), octaves,
             traces.writeY(traces.valueAt(b) - traces.valueAt(a)));
  }
  if (!pointer_ || gesture_) return {};
  const double x = traces.snap(xAt(pointer_->x()));
  return write(x, traces.valueAt(x));
}

bool DesignPlot::event(QEvent* event) {
  if (event->type() == QEvent::Leave) {
    pointer_.reset();
    update();
  } else if (event->type() == QEvent::Hide) {
    endGesture(true);
  } else if (event->type() == QEvent::ShortcutOverride && gesture_) {
    event->accept();  // Escape is ours, and nothing else may change the bank under the hand
    return true;
  }
  return BankPlot::event(event);
}

void DesignPlot::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  gesture_ = {.from = event->position(), .cursor = cursorAt(event->position())};
  if (!gesture_->cursor) gesture_->edge = edgeAt(event->position());
}

void DesignPlot::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  pointer_ = axisRect()->rect().contains(point.toPoint()) ? std::optional(point) : std::nullopt;
  update();
  if (!gesture_) return setCursor(cursorAt(point) || edgeAt(point) ? Qt::SplitHCursor : Qt::ArrowCursor);
  if (!gesture_->moved && (point - gesture_->from).manhattanLength() <= kSlackPixels) return;
  if (!std::exchange(gesture_->moved, true) && gesture_->edge) hold(true);

  if (gesture_->cursor) {
    cursors_[options().inTime() ? 1 : 0][*gesture_->cursor] = xAt(point.x());
  } else if (gesture_->edge) {
    Q_EMIT edgeDragged(gesture_->edge->band, gesture_->edge->upper, xAt(point.x()),
                       event->modifiers().testFlag(Qt::ShiftModifier));
  } else {
    setCursor(Qt::ClosedHandCursor);
    pan(point - std::exchange(gesture_->from, point));
  }
}

void DesignPlot::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !gesture_) return;
  const bool click = !gesture_->moved && !gesture_->cursor;
  endGesture(true);
  if (const auto band = bandAt(event->position()); click && band) Q_EMIT bandChosen(*band);
}

void DesignPlot::endGesture(bool kept) {
  const std::optional<Gesture> ended = std::exchange(gesture_, std::nullopt);
  unsetCursor();
  update();
  if (!ended || !ended->edge || !ended->moved) return;
  hold(false);
  Q_EMIT dragEnded(kept);
}

void DesignPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  fit();
}

void DesignPlot::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  const double factor = std::pow(0.8, std::clamp((turn.x() + turn.y()) / 120.0, -8.0, 8.0));
  if (event->modifiers() != Qt::NoModifier || event->position().x() < axisRect()->left()) {
    zoom(*yAxis, event->position().y(), factor);
  } else {
    zoom(*xAxis, event->position().x(), factor);
  }
}

void DesignPlot::keyPressEvent(QKeyEvent* event) {
  if (gesture_) {
    if (event->key() == Qt::Key_Escape) endGesture(false);
  } else if (picture() != nullptr && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
    const int last = static_cast<int>(picture()->bands.size()) - 1;
    Q_EMIT bandChosen(std::clamp(chosen_ + (event->key() == Qt::Key_Left ? -1 : 1), 0, last));
  } else if (event->key() == Qt::Key_Delete) {
    Q_EMIT removeWanted();
  } else {
    BankPlot::keyPressEvent(event);
  }
}

void DesignPlot::contextMenuEvent(QContextMenuEvent* event) {
  if (!editable() || gesture_) return;
  const double hertz = xAt(event->pos().x());
  if (const auto band = bandAt(event->pos())) Q_EMIT bandChosen(*band);
  Q_EMIT menuWanted(event->globalPos(), hertz);
}

void DesignPlot::paintEdges(QPainter& painter) const {
  const QRectF room = axisRect()->rect();
  const std::optional<Edge> pointed =
      pointer_ && !gesture_ && !cursorAt(*pointer_) ? edgeAt(*pointer_) : std::nullopt;
  std::vector<Edge> edges{{chosen_, false}, {chosen_, true}};
  if (pointed && pointed->band != chosen_) edges.push_back(*pointed);
  for (const Edge edge : edges) {
    const double hertz = hertzOf(edge);
    if (hertz < xAxis->range().lower || hertz > xAxis->range().upper) continue;
    const QPointF grip(pixelOf(hertz, 0).x(), room.bottom() - 16);
    const QColor colour = theme().band(edge.band, static_cast<int>(picture()->bands.size()));
    painter.setPen(QPen(withAlpha(colour, 0.8), 1, Qt::DashLine));
    painter.drawLine(QPointF(grip.x(), room.top()), QPointF(grip.x(), room.bottom()));
    paintTag(painter, formatHertz(hertz), grip, edge.upper ? 1 : -1, rect());
    painter.setPen(QPen(theme().card, 1));
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(grip - QPointF(4, 10), QSizeF(8, 20)), 4, 4);
  }
}

void DesignPlot::paintMarker(QPainter& painter, double x, const QString& name) const {
  const QRectF room = axisRect()->rect();
  const double y = model().valueAt(x);
  const QPointF at = pixelOf(x, std::isnan(y) ? 0 : y);
  painter.setPen(QPen(name.isEmpty() ? theme().faint : theme().accent, 1));
  painter.drawLine(QPointF(at.x(), room.top()), QPointF(at.x(), room.bottom()));
  if (yAxis->range().contains(y)) {
    painter.setPen(QPen(theme().card, 1.5));
    painter.setBrush(name.isEmpty() ? theme().text : theme().accent);
    painter.drawEllipse(at, 4, 4);
  }
  if (!name.isEmpty()) paintTag(painter, name, {at.x(), room.bottom() - 38}, 0, rect());
}

void DesignPlot::paintEvent(QPaintEvent* event) {
  BankPlot::paintEvent(event);
  // Only now are the axes known.
  if (const QString now = readout(); std::exchange(announced_, now) != now)
    QMetaObject::invokeMethod(this, &DesignPlot::readoutChanged, Qt::QueuedConnection);
  if (picture() == nullptr) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(xAxis->tickLabelFont());
  if (editable()) paintEdges(painter);
  if (options().cursors) {
    paintMarker(painter, cursorX(0), "A");
    paintMarker(painter, cursorX(1), "B");
  } else if (pointer_ && !gesture_) {
    paintMarker(painter, model().snap(xAt(pointer_->x())), {});
  }
}

}  // namespace ks::ui
