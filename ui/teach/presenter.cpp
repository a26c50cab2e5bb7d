#include "ui/teach/presenter.h"

#include <QAction>
#include <QElapsedTimer>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>

#include "ui/common/figure.h"
#include "ui/common/theme.h"
#include "ui/teach/lesson_text.h"

namespace ks::ui {
namespace {

// In pixels of a screen of 1920 by 1080.
constexpr double kMargin = 48;
constexpr double kHead = 116;
constexpr double kFoot = 58;
constexpr double kGutter = 28;
constexpr double kLargestText = 40;
constexpr double kPictureScale = 2;

/// A child of what it rings, so that it follows that into the layout of a figure.
class Ring : public QWidget {
 public:
  explicit Ring(QWidget* target) : QWidget(target) {
    resize(kMostFigurePixels, kMostFigurePixels);
    show();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().accent, 3));
    painter.drawRoundedRect(QRectF(parentWidget()->rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6);
  }
};

}  // namespace

Presenter::Presenter(LessonActions actions, QWidget* window)
    : QWidget(window, Qt::Window), actions_(std::move(actions)) {
  setObjectName("presenter");
  setWindowTitle("Presenting");
  setFocusPolicy(Qt::StrongFocus);
  setScreen(window->screen());
  frame_.setSingleShot(true);
  frame_.callOnTimeout(this, &Presenter::drawPictures);
}

void Presenter::setPage(const LessonPage& page, std::vector<Subject> subjects, bool moving) {
  page_ = page;
  subjects_ = std::move(subjects);
  moving_ = moving;
  setAccessibleName(page.heading);
  arrange();
  showNotes(!notes_.isNull() && notes_->isVisible());
}

/// In a window of their own, on another screen than the audience's if there is one.
void Presenter::showNotes(bool shown) {
  if (notes_.isNull() && !shown) return;
  if (notes_.isNull()) {
    notes_ = new QTextBrowser(this);
    notes_->setObjectName("speakerNotes");
    notes_->setWindowTitle("Speaker's Notes");
    notes_->setWindowFlags(Qt::Tool | Qt::WindowDoesNotAcceptFocus);
    notes_->setAttribute(Qt::WA_ShowWithoutActivating);
    notes_->setOpenLinks(false);
    QList<QScreen*> screens = QGuiApplication::screens();
    if (screens.size() > 1) screens.removeOne(screen());
    notes_->setGeometry({screens.front()->availableGeometry().topLeft() + QPoint(40, 60), QSize(640, 400)});
  }
  const QString said = page_.notes.isEmpty() ? "This step has no notes." : page_.notes;
  setLessonHtml(*notes_->document(),
                "<h2>" + page_.heading.toHtmlEscaped() + "</h2>" + htmlOfMarkdown(said).join(""), 20,
                themedText());
  notes_->setVisible(shown);
}

void Presenter::showEvent(QShowEvent* /*event*/) {
  if (isWindow() && hasNotes && QGuiApplication::screens().size() > 1) showNotes(true);
}

double Presenter::unit() const {
  return std::max(0.1, std::min(width() / 1920.0, height() / 1080.0));
}

void Presenter::arrange() {
  const QRectF body = QRectF(rect()).marginsRemoved(QMarginsF(kMargin, kHead, kMargin, kFoot) * unit());
  const double gutter = kGutter * unit();
  textBox_ = pictureBox_ = body;
  const auto pictures = std::ranges::count(page_.passages, Passage::Kind::Picture, &Passage::kind);
  if (subjects_.empty() && pictures == 0) {
    fitText(body.size());
  } else if (subjects_.empty() ? pictures > 1 : subjects_.size() > 1 || subjects_.front().wide) {
    fitText({body.width(), 0.33 * body.height()});
    textBox_.setTop(body.bottom() -
                    std::clamp(text_.size().height(), 0.2 * body.height(), 0.6 * body.height()));
    pictureBox_.setBottom(textBox_.top() - gutter);
  } else {
    textBox_.setLeft(body.right() - 0.35 * body.width());
    pictureBox_.setRight(textBox_.left() - 1.5 * gutter);
    fitText(textBox_.size());
  }
  setAccessibleDescription(text_.toPlainText());
  frame_.start(0);
}

void Presenter::fitText(const QSizeF& room) {
  constexpr int kSmallest = 10;
  QString html = htmlOfPassages(page_.passages, page_.revealed, false);
  for (const Passage& passage : page_.passages) {
    if (passage.kind == Passage::Kind::Picture)
      html += "<div class=\"origin\">" + htmlOfMarkdown(passage.markdown).join("") + "</div>";
  }
  const double largest = subjects_.empty() ? 1.25 * kLargestText : kLargestText;
  for (const QString& label : page_.labels) html += "<p class=\"mark\">" + label.toHtmlEscaped() + "</p>";
  for (int pixels = std::max(kSmallest, qRound(largest * unit())); pixels >= kSmallest;
       pixels -= 1 + pixels / 24) {
    setLessonHtml(text_, html, pixels, themedText());
    text_.setTextWidth(room.width());
    if (text_.size().height() <= room.height()) return;
  }
}

void Presenter::drawPictures() {
  QElapsedTimer cost;
  cost.start();
  pictures_.clear();
  QRectF box = pictureBox_;
  const auto own = std::ranges::count(page_.passages, Passage::Kind::Picture, &Passage::kind);
  if (own > 0) box.setWidth(box.width() / static_cast<double>(own));
  for (const Passage& passage : page_.passages) {
    if (passage.kind != Passage::Kind::Picture) continue;
    QRect place({}, passage.picture.size().scaled(box.size().toSize() - QSize(8, 0), Qt::KeepAspectRatio));
    place.moveCenter(box.center().toPoint());
    pictures_.emplace_back(place, passage.picture.scaled(place.size() * devicePixelRatio(),
                                                         Qt::KeepAspectRatio, Qt::SmoothTransformation));
    box.translate(box.width(), 0);
  }
  if (subjects_.size() > 1) box.setWidth((subjects_.front().wide ? 0.66 : 0.56) * box.width());
  for (const Subject& subject : subjects_) {
    const QRect place = box.toRect();
    if (!subject.widget.isNull() && !place.isEmpty() && !blank_) {
      std::vector<std::unique_ptr<Ring>> rings;
      for (const QPointer<QWidget>& target : subject.marked) {
        if (!target.isNull()) rings.push_back(std::make_unique<Ring>(target));
      }
      const double ratio = devicePixelRatio();
      pictures_.emplace_back(
          place, drawFigure(*subject.widget, {place.size() * ratio, kPictureScale * unit() * ratio}));
    }
    box = pictureBox_.adjusted(box.width() + kGutter * unit(), 0, 0, 0);
  }
  update();
  // A run on the CPU pays for whatever is drawn.
  if (moving_ && isVisible()) frame_.start(static_cast<int>(std::max<qint64>(40, 2 * cost.elapsed())));
}

void Presenter::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), blank_ ? QColor(Qt::black) : theme().window);
  if (blank_) return;
  for (const auto& [place, image] : pictures_) painter.drawImage(place, image);

  const auto write = [&](QRectF line, double pixels, QFont::Weight weight, const QColor& colour,
                         Qt::Alignment side, const QString& words) {
    QFont font = lessonFont(qRound(pixels * unit()));
    font.setWeight(weight);
    line.adjust(kMargin * unit(), 0, -kMargin * unit(), 0);
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(line, side | Qt::AlignVCenter,
                     QFontMetricsF(font).elidedText(words, Qt::ElideRight, line.width()));
  };
  write({0, 8 * unit(), 1.0 * width(), (kHead - 12) * unit()}, 54, QFont::DemiBold, theme().text,
        Qt::AlignLeft, page_.heading);
  const QRectF foot(0, height() - kFoot * unit(), 1.0 * width(), (kFoot - 6) * unit());
  write(foot.adjusted(0, 0, -140 * unit(), 0), 24, QFont::Normal, theme().muted, Qt::AlignLeft,
        page_.status.isEmpty() ? page_.title : page_.status);
  write(foot, 24, QFont::Normal, theme().muted, Qt::AlignRight,
        QString("%1 / %2").arg(page_.step + 1).arg(page_.steps));
  painter.fillRect(
      QRectF(0, foot.bottom(), width() * (page_.step + 1.0) / std::max(1, page_.steps), 6 * unit()),
      theme().accent);

  painter.translate(textBox_.topLeft());
  drawLessonText(painter, text_, {{0, 0}, textBox_.size()}, theme().text.rgb());
}

void Presenter::resizeEvent(QResizeEvent* /*event*/) {
  pictures_.clear();
  arrange();
}

/// A blank screen only comes back, so that no step passes unseen.
void Presenter::go(QAction* action) {
  if (std::exchange(blank_, false)) return frame_.start(0);
  if (action->isEnabled()) action->trigger();
}

void Presenter::keyPressEvent(QKeyEvent* event) {
  switch (event->key()) {
    case Qt::Key_PageDown:
    case Qt::Key_Right:
    case Qt::Key_Down:
    case Qt::Key_Space:
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return go(actions_.next);
    case Qt::Key_PageUp:
    case Qt::Key_Left:
    case Qt::Key_Up:
    case Qt::Key_Backspace:
      return go(actions_.back);
    case Qt::Key_Home:
      return go(actions_.first);
    case Qt::Key_A:
      return go(actions_.answer);
    case Qt::Key_N:
      return showNotes(notes_.isNull() || !notes_->isVisible());
    case Qt::Key_B:
    case Qt::Key_Period:
      blank_ = !blank_;
      return frame_.start(0);
    case Qt::Key_F5:
      blank_ = false;
      return frame_.start(0);
    case Qt::Key_Escape:
    case Qt::Key_F11:
      return void(close());
    default:
      QWidget::keyPressEvent(event);
  }
}

void Presenter::mousePressEvent(QMouseEvent* event) {
  go(event->button() == Qt::LeftButton ? actions_.next : actions_.back);
}

void Presenter::closeEvent(QCloseEvent* /*event*/) {
  frame_.stop();
  showNotes(false);
  parentWidget()->activateWindow();
  Q_EMIT left();
}

}  // namespace ks::ui
