#include "ui/teach/manual_window.h"

#include <QDesktopServices>
#include <QFile>
#include <QLineEdit>
#include <QMenuBar>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace ks::ui {
namespace {

constexpr const char* kManualRoot = "qrc:/manual/";
constexpr const char* kKeysPage = "docs/keys.md";

QString anchorOf(const QString& heading) {
  static const QRegularExpression kDropped("[^\\w -]");
  return heading.toLower().remove(kDropped).replace(' ', '-');
}

QString keyRowsOf(const QMenu& menu) {
  QStringList rows;
  for (const QAction* action : menu.actions()) {
    QStringList keys;
    for (const QKeySequence& each : action->shortcuts())
      keys << '`' + each.toString(QKeySequence::NativeText) + '`';
    if (!keys.isEmpty()) rows << QString("| %1 | %2 |\n").arg(keys.join(", "), action->text().remove('&'));
  }
  rows.removeDuplicates();
  return rows.join("");
}

}  // namespace

class ManualWindow::Browser : public QTextBrowser {
 public:
  QString keys;  ///< the page that is no file

  Browser() {
    setObjectName("manualText");
    setAccessibleName("The manual");
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
      const QUrl page = source().resolved(link);
      if (page.scheme() == "http" || page.scheme() == "https") QDesktopServices::openUrl(page);
      if (page.scheme() == "qrc" && QFile::exists(':' + page.path())) setSource(page);
    });
  }

 protected:
  QVariant loadResource(int type, const QUrl& name) override {
    constexpr int kWidestPicture = 820;
    const QString path = ':' + source().resolved(name).path();
    if (path.endsWith(kKeysPage)) return keys;
    if (type != QTextDocument::ImageResource) return QTextBrowser::loadResource(type, name);
    QImage picture =
        QImage(path).scaledToWidth(qRound(kWidestPicture * devicePixelRatio()), Qt::SmoothTransformation);
    picture.setDevicePixelRatio(devicePixelRatio());
    return picture;
  }

  void doSetSource(const QUrl& name, QTextDocument::ResourceType /*type*/) override {
    QTextBrowser::doSetSource(name, QTextDocument::MarkdownResource);
    dress();
    if (name.hasFragment()) scrollToAnchor(name.fragment());
  }

 private:
  /// Qt's Markdown gives headings no anchors and no room, tables heavy lines, and links a fixed blue.
  void dress() {
    QTextCharFormat link;
    link.setForeground(theme().accent);
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      for (const QTextLayout::FormatRange& range : block.textFormats()) {
        if (range.format.anchorHref().isEmpty()) continue;
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(link);
      }
      QTextBlockFormat format = block.blockFormat();
      if (format.headingLevel() == 0) continue;
      format.setTopMargin(18);
      format.setBottomMargin(6);
      QTextCharFormat anchor;
      anchor.setAnchor(true);
      anchor.setAnchorNames({anchorOf(block.text())});
      cursor.setPosition(block.position());
      cursor.setBlockFormat(format);
      cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
      cursor.mergeCharFormat(anchor);
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      auto* table = qobject_cast<QTextTable*>(frame);
      if (table == nullptr) continue;
      QTextTableFormat format = table->format();
      format.setBorderCollapse(true);
      format.setBorderBrush(theme().border);
      format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
      format.setCellPadding(4);
      format.setBottomMargin(10);
      table->setFormat(format);
    }
    cursor.endEditBlock();
  }
};

ManualWindow::ManualWindow(QWidget* window) : QDialog(window), browser_(new Browser) {
  setObjectName("manual");
  setWindowTitle("Kernelscope Manual");
  auto* row = new QHBoxLayout;
  const auto addButton = [&](const QString& title, const std::function<void()>& act) {
    auto* button = new QPushButton(title);
    button->setObjectName("manual" + title);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    row->addWidget(button);
    return button;
  };
  QPushButton* back = addButton("Back", [this] { browser_->backward(); });
  back->setEnabled(false);
  connect(browser_, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
  addButton("Guide", [this] { showPage("docs/guide.md"); });
  addButton("Contents", [this] { showPage("README.md#documentation"); });
  auto* find = new QLineEdit;
  find->setPlaceholderText("Find on this page");
  find->setAccessibleName("Find on this page");
  connect(find, &QLineEdit::returnPressed, this, [this, find] {
    if (browser_->find(find->text())) return;
    browser_->moveCursor(QTextCursor::Start);
    browser_->find(find->text());
  });
  row->addStretch();
  row->addWidget(find);

  auto* layout = new QVBoxLayout(this);
  layout->addLayout(row);
  layout->addWidget(browser_, 1);
  resize(QSize(920, 800).boundedTo(window->size()));
}

void ManualWindow::showPage(const QString& page) {
  show();
  raise();
  browser_->setSource(kManualRoot + page);
}

void ManualWindow::showKeys(const QMenuBar& menus) {
  browser_->keys =
      "# Keys\n\nThese are the menus' keys; some belong to one workbench. The manual has those of each view: "
      "[tours, filters and classifiers](reference/window.md), [Warps](reference/warps.md#the-editor), "
      "[the lab](reference/lab.md) and [presenting](reference/lessons.md#in-the-window).\n";
  for (const QAction* entry : menus.actions()) {
    if (const QString rows = entry->menu() != nullptr ? keyRowsOf(*entry->menu()) : ""; !rows.isEmpty())
      browser_->keys +=
          QString("\n## %1\n\n| Key | Does |\n|---|---|\n%2").arg(entry->text().remove('&'), rows);
  }
  showPage(kKeysPage);
}

}  // namespace ks::ui
