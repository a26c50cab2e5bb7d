#include "ui/tour/tour_canvas.h"

#include <QLineEdit>
#include <QMouseEvent>

#include "ui/common/figure_mode.h"
#include "ui/common/theme.h"
#include "ui/tour/map_labels.h"

namespace ks::ui {
namespace {

constexpr double kReach = 8;  // of the pointer, in pixels
constexpr double kLeastDrag = 4;
constexpr double kRing = 6;

}  // namespace

TourCanvas::TourCanvas() {
  setObjectName("tourCanvas");
  setAccessibleName("Map");
  setMouseTracking(true);
  setTool(Tool::Look);
}

void TourCanvas::setTool(Tool tool) {
  tool_ = tool;
  setCursor(tool == Tool::Look ? Qt::OpenHandCursor : Qt::CrossCursor);
  forgetCities();
}

void TourCanvas::forgetCities() {
  gesture_ = Gesture::None;
  hovered_.reset();
  selected_.reset();
  closeNameField();
  update();
}

void TourCanvas::mark(std::optional<int> city) {
  if (std::exchange(marked_, city) == city) return;
  update();
  Q_EMIT markChanged();
}

void TourCanvas::showCity(int city) {
  origin_ = {};
  if (selected_ != city) selected_.reset();
  if (!QRectF({}, viewport().size).contains(positionOf(city))) panBy(viewport().middle() - positionOf(city));
  mark(city);
}

void TourCanvas::nameMarked() {
  if (!marked_ || nameField_ != nullptr) return;
  const int city = *marked_;
  showCity(city);
  nameField_ = new QLineEdit(cityName(map()->problem(), city), this);
  nameField_->setObjectName("cityName");
  nameField_->setAccessibleName("The city's name");
  nameField_->setPlaceholderText("Name");
  nameField_->ensurePolished();
  const QSize size(170, nameField_->sizeHint().height());
  const QPoint corner = (positionOf(city) + QPointF(2 * kRing, -size.height() / 2.0)).toPoint();
  const bool fits = corner.x() + size.width() <= width();
  nameField_->setGeometry(
      {QPoint(std::max(0, fits ? corner.x() : corner.x() - size.width() - qRound(4 * kRing)),
              std::max(0, std::min(corner.y(), height() - size.height()))),
       size});
  connect(nameField_, &QLineEdit::editingFinished, this, [this, city] {
    const QString name = nameField_->text();
    closeNameField();
    Q_EMIT cityNamed(city, name);
  });
  nameField_->selectAll();
  nameField_->show();
  nameField_->setFocus();
  update();
}

void TourCanvas::closeNameField() {
  QLineEdit* field = std::exchange(nameField_, nullptr);
  if (field == nullptr) return;
  field->disconnect(this);
  if (field->hasFocus()) setFocus();
  field->hide();
  field->deleteLater();
  update();
}

std::optional<int> TourCanvas::cityUnder(QPointF position) const {
  if (map() == nullptr) return std::nullopt;
  return map()->nearest(viewport().toMap(position - origin_), kReach / viewport().scale);
}

std::optional<tour::City> TourCanvas::placeUnder(QPointF position) const {
  if (map() == nullptr || !rect().contains(position.toPoint())) return std::nullopt;
  return map()->cityAt(viewport().toMap(position - origin_), 0.5 / viewport().scale);
}

void TourCanvas::hover(std::optional<int> city) {
  if (std::exchange(hovered_, city) != city) update();
}

/// A quick hand jumps many pixels between events, and should miss no city on the way.
void TourCanvas::trace(QPointF from, QPointF to) {
  const QLineF stroke(from, to);
  const int steps = 1 + static_cast<int>(stroke.length() / kReach);
  for (int step = 1; step <= steps; ++step) {
    if (const auto city = cityUnder(stroke.pointAt(1.0 * step / steps))) Q_EMIT cityPicked(*city);
  }
}

void TourCanvas::mousePressEvent(QMouseEvent* event) {
  if (event->buttons() != event->button()) return forgetCities();  // a second button calls a drag off
  closeNameField();
  pressedAt_ = pointer_ = event->position();
  origin_ = tileOriginAt(pointer_);
  const std::optional<int> city = cityUnder(pointer_);
  gesture_ = event->button() == Qt::LeftButton ? Gesture::Click : Gesture::Pan;
  if (event->button() == Qt::RightButton && tool_ == Tool::Edit && city) {
    Q_EMIT cityDeleted(*city);
  } else if (gesture_ == Gesture::Click && tool_ == Tool::Edit) {
    selected_ = city;
    mark(city);
    update();
  } else if (gesture_ == Gesture::Click && tool_ == Tool::Draw && city) {
    gesture_ = Gesture::Trace;
    Q_EMIT cityPicked(*city);
  }
}

void TourCanvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF at = event->position();
  if (event->buttons() == Qt::NoButton) gesture_ = Gesture::None;
  if (gesture_ == Gesture::Click) {
    if (QLineF(pressedAt_, at).length() < kLeastDrag) return;
    gesture_ = selected_ ? Gesture::Move : Gesture::Pan;
  }
  const QPointF last = std::exchange(pointer_, at);
  if (gesture_ == Gesture::None) origin_ = tileOriginAt(at);
  if (gesture_ == Gesture::Pan) panBy(at - last);
  if (gesture_ == Gesture::Trace) trace(last, at);
  hover(gesture_ == Gesture::Pan || gesture_ == Gesture::Move ? std::nullopt : cityUnder(at));
  if (gesture_ == Gesture::Move || tool_ == Tool::Draw) update();
}

void TourCanvas::mouseReleaseEvent(QMouseEvent* event) {
  const Gesture gesture = std::exchange(gesture_, Gesture::None);
  const std::optional<tour::City> place = tool_ == Tool::Edit ? placeUnder(event->position()) : std::nullopt;
  if (gesture == Gesture::Move && selected_ && place) {
    Q_EMIT cityMoved(*selected_, *place);
  } else if (gesture == Gesture::Click && !selected_ && place) {
    Q_EMIT cityAdded(*place);
  } else if (gesture == Gesture::Click && (tool_ == Tool::Start || tool_ == Tool::End)) {
    if (const auto city = cityUnder(pressedAt_)) Q_EMIT cityPicked(*city);
  } else if (gesture == Gesture::Click && tool_ == Tool::Look) {
    mark(cityUnder(pressedAt_));
  }
  hover(cityUnder(event->position()));
  update();
}

void TourCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (tool_ == Tool::Look) return fit();
  // The second click must not delete a neighbour, or take back the start that the first one set.
  if (event->button() == Qt::LeftButton && tool_ != Tool::Start && tool_ != Tool::End) mousePressEvent(event);
  if (event->button() == Qt::LeftButton && tool_ == Tool::Edit && selected_) nameMarked();
}

void TourCanvas::wheelEvent(QWheelEvent* event) {
  if (nameField_ != nullptr) return;
  MapView::wheelEvent(event);
  hover(std::nullopt);
}

void TourCanvas::keyPressEvent(QKeyEvent* event) {
  if (nameField_ != nullptr) {  // these are the keys that the field has no use for
    if (event->key() == Qt::Key_Escape) closeNameField();
    return;
  }
  const bool erase = event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace;
  if (erase && tool_ == Tool::Edit) {
    if (const auto city = selected_ ? selected_ : hovered_) Q_EMIT cityDeleted(*city);
  } else if (erase && tool_ == Tool::Draw) {
    Q_EMIT pickTakenBack();
  } else if (event->key() == Qt::Key_Escape) {
    forgetCities();
    mark(std::nullopt);
  } else {
    MapView::keyPressEvent(event);
  }
}

void TourCanvas::leaveEvent(QEvent* /*event*/) {
  hovered_.reset();
  update();
}

/// The city hangs from its two neighbours in the tour until it is dropped.
void TourCanvas::paintMove(QPainter& painter, int city) const {
  const QPointF at = pointer_ - origin_;
  painter.setPen(QPen(theme().warm, 1.5, Qt::DashLine));
  if (tour() != nullptr) {
    const std::vector<int>& order = tour()->order;
    const auto count = std::ssize(order);
    const auto place = std::find(order.begin(), order.end(), city) - order.begin();
    for (const auto other : {place - 1, place + 1}) {
      if (map()->problem().route.open && (other < 0 || other == count)) continue;
      if (const auto leg = clipLine({at, positionOf(order[(other + count) % count])}, rect()))
        painter.drawLine(*leg);
    }
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().warm);
  painter.drawEllipse(at, 4, 4);
}

void TourCanvas::paintEvent(QPaintEvent* event) {
  MapView::paintEvent(event);
  const bool drawing = tool_ == Tool::Draw && !sketch().empty() && sketch().size() < map()->points().size();
  if (figureMode || (!hovered_ && !selected_ && !marked_ && !drawing)) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  if (tiles() == 1) origin_ = {};
  painter.translate(origin_);
  const auto ring = [&](int city, const QColor& colour) {
    painter.setPen(QPen(colour, 1.8));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(positionOf(city), kRing, kRing);
  };
  if (drawing) {
    ring(sketch().back(), theme().rose);
    painter.setPen(QPen(theme().rose, 1, Qt::DashLine));
    const auto leg = clipLine({positionOf(sketch().back()), pointer_ - origin_}, rect());
    if (leg && underMouse()) painter.drawLine(*leg);
  }
  if (marked_) ring(*marked_, theme().warm);
  if (selected_) ring(*selected_, theme().warm);
  if (selected_ && gesture_ == Gesture::Move) paintMove(painter, *selected_);
  if (hovered_ && hovered_ != selected_ && hovered_ != marked_) ring(*hovered_, theme().text);
  const std::optional<int> told = hovered_ || tool_ != Tool::Look ? hovered_ : marked_;
  const QRectF area = rect().translated(-origin_);
  if (!told || tool_ == Tool::Draw || nameField_ != nullptr ||
      (!hovered_ && !area.contains(positionOf(*told))))
    return;
  paintCallout(painter, positionOf(*told), area,
               map()->describe(*told) + (told == marked_ ? "\nF2 to name it" : ""));
}

}  // namespace ks::ui
