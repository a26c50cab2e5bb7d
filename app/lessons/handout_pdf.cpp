#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>

#include "app/lessons/handout.h"
#include "ui/common/pdf.h"
#include "ui/teach/lesson_text.h"

namespace ks::app {
namespace {

using PartKind = Handout::Part::Kind;

// Lengths are in 96ths of an inch.
constexpr QRectF kBody(82, 76, 630, 960);
constexpr double kTallestFigure = 440;
constexpr double kCaptionGap = 7;
constexpr double kFewLines = 60;
constexpr ui::TextColours kInk = ui::kPaperText;

/// What is never parted by the end of a page, unless it is text of over half a page.
struct Block {
  std::unique_ptr<QTextDocument> text = std::make_unique<QTextDocument>();
  QByteArray png;
  QSizeF picture{0, 0};
  double gap = 0;  ///< above it
  bool keepsNext = false;

  double textTop() const { return png.isEmpty() ? 0 : picture.height() + kCaptionGap; }
  double height() const { return textTop() + text->size().height(); }

  /// The room that it needs on the page where it starts.
  double need() const { return png.isEmpty() && height() > kBody.height() / 2 ? kFewLines : height(); }
};

/// Shaping would swap the signs beside digits for glyphs that cannot be searched for or copied.
QFont fontOf(int pixels) {
  QFont font = ui::lessonFont(pixels);
  font.setStyleStrategy(QFont::PreferNoShaping);
  return font;
}

Block blockOf(const QString& html, int pixels, double gap, bool keepsNext = false) {
  Block block{.gap = gap, .keepsNext = keepsNext};
  block.text->setUseDesignMetrics(true);
  ui::setLessonHtml(*block.text, html, pixels, kInk);
  block.text->setDefaultFont(fontOf(pixels));
  block.text->setTextWidth(kBody.width());
  return block;
}

Block blockOf(const Handout::Part& part) {
  if (part.kind == PartKind::Heading) return blockOf(part.html, 14, 24, true);
  if (part.kind == PartKind::Answer) return blockOf(part.html, 14, 2);
  if (part.kind == PartKind::Text)
    return blockOf(part.html, 14, 8, part.html.startsWith("<h3") || part.html.endsWith(":</p>"));
  Block block = blockOf("<p>" + part.html + "</p>", 11, 14);
  block.png = part.png;
  QBuffer file(&block.png);
  block.picture =
      QSizeF(QImageReader(&file).size()).scaled(kBody.width(), kTallestFigure, Qt::KeepAspectRatio);
  return block;
}

class Pages {
 public:
  Pages(QPdfWriter& writer, QString title) : writer_(writer), painter_(&writer), title_(std::move(title)) {
    painter_.setRenderHint(QPainter::LosslessImageRendering);
    drawFoot();
  }

  /// `needed` is its need, with those of the blocks that it keeps.
  void place(Block& block, double needed) {
    constexpr double kLeastShrink = 0.78;
    const double gap = afterFigure_ ? std::max(block.gap, 14.0) : block.gap;
    if (const double lack = y_ + gap + needed - kBody.height(); lack > 0 && y_ > 0 && !kept_) {
      // A figure that is a little smaller is better than half a page of nothing.
      const double shrink = block.png.isEmpty() ? 0 : 1 - lack / block.picture.height();
      shrink >= kLeastShrink ? void(block.picture *= shrink) : turn();
    }
    if (y_ > 0) y_ += gap;
    if (!block.png.isEmpty()) drawPicture(block);
    y_ += block.textTop();
    drawText(*block.text);
    afterFigure_ = !block.png.isEmpty();
    kept_ = block.keepsNext && y_ < kBody.height() - kFewLines;
  }

 private:
  void turn() {
    writer_.newPage();
    ++page_;
    y_ = 0;
    drawFoot();
  }

  void drawFoot() {
    const QFont font = fontOf(10);
    painter_.setFont(font);
    painter_.setPen(QColor(kInk.muted));
    const QRectF line(kBody.left(), kBody.bottom() + 22, kBody.width(), 16);
    painter_.drawText(line, Qt::AlignLeft,
                      QFontMetricsF(font).elidedText(title_, Qt::ElideRight, line.width() - 60));
    painter_.drawText(line, Qt::AlignRight, QString::number(page_));
  }

  void drawPicture(const Block& block) {
    constexpr int kMostPixels = 2400;
    QImage image = QImage::fromData(block.png, "png");
    if (image.width() > kMostPixels) image = image.scaledToWidth(kMostPixels, Qt::SmoothTransformation);
    const QRectF box(QPointF(kBody.center().x() - block.picture.width() / 2, kBody.top() + y_),
                     block.picture);
    painter_.drawImage(box, image);
    painter_.setPen(QPen(QColor(kInk.rule), 0.6));
    painter_.drawRect(box);
  }

  /// Text that overruns the page goes on at the top of the next, between two of its lines.
  void drawText(QTextDocument& text) {
    if (y_ + text.size().height() <= kBody.height() + 0.5) {
      drawPart(text, 0, text.size().height());
      y_ += text.size().height();
      return;
    }
    // The document's pages are all of one height, so it begins with an empty line for what is there already.
    QTextCursor start(&text);
    start.insertBlock();
    start.movePosition(QTextCursor::Start);
    QTextBlockFormat filler;
    filler.setLineHeight(std::max(1.0, y_), QTextBlockFormat::FixedHeight);
    start.setBlockFormat(filler);
    text.setPageSize(kBody.size());
    y_ = 0;
    for (int page = 0; page < text.pageCount(); ++page) {
      if (page > 0) turn();
      drawPart(text, page * kBody.height(), kBody.height());
    }
    y_ = text.documentLayout()->blockBoundingRect(text.lastBlock()).bottom() -
         (text.pageCount() - 1) * kBody.height();
  }

  void drawPart(QTextDocument& text, double top, double height) {
    painter_.save();
    painter_.translate(kBody.left(), kBody.top() + y_ - top);
    ui::drawLessonText(painter_, text, {0, top, kBody.width(), height}, kInk.text);
    painter_.restore();
  }

  QPdfWriter& writer_;
  QPainter painter_;
  QString title_;
  double y_ = 0;
  int page_ = 1;
  bool afterFigure_ = false;
  bool kept_ = false;  ///< the last block has made room for the next
};

}  // namespace

QByteArray handoutPdf(const Handout& handout, bool withAnswers) {
  std::vector<Block> blocks;
  blocks.push_back(blockOf("<h1>" + handout.title.toHtmlEscaped() + "</h1>", 14, 0));
  if (!handout.summary.isEmpty())
    blocks.push_back(blockOf("<p class=\"summary\">" + handout.summary.toHtmlEscaped() + "</p>", 15, 6));
  for (const Handout::Part& part : handout.parts) {
    if (withAnswers || part.kind != PartKind::Answer) blocks.push_back(blockOf(part));
  }

  return ui::writePdf([&](QPdfWriter& writer) {
    writer.setTitle(handout.title);
    writer.setResolution(96);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
    Pages pages(writer, handout.title + (withAnswers ? ", with answers" : ""));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      double needed = blocks[index].need();
      for (std::size_t next = index + 1; next < blocks.size() && blocks[next - 1].keepsNext; ++next)
        needed += blocks[next].gap + blocks[next].need();
      pages.place(blocks[index], needed);
    }
  });
}

}  // namespace ks::app
