#include "ui/warps/detail_panel.h"

#include <QButtonGroup>
#include <QListWidget>
#include <QPainter>
#include <QPlainTextEdit>
#include <QStackedWidget>

#include "ui/common/bar_table.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"
#include "ui/profile/source_view.h"

namespace ks::ui {
namespace {

constexpr std::array kDetailTitles{"PTX", "Problems", "Printed"};

bool failedOnCard(const warps::Result& result) {
  return result.card && !result.card->timed();
}

int problemsIn(const KernelVersion& version) {
  if (!version) return 0;
  const warps::Result& result = *version.result;
  return static_cast<int>(result.diagnostics.size() + result.report.faults.size()) +
         (failedOnCard(result) ? 1 : 0);
}

bool hasFailed(const KernelVersion& version) {
  return version &&
         (!version.result->ran() || !version.result->report.faults.empty() || failedOnCard(*version.result));
}

void paintInstruction(QPainter& painter, const QRectF& box, const QString& instruction) {
  const qsizetype gap =
      instruction.indexOf(' ', instruction.startsWith('@') ? instruction.indexOf(' ') + 1 : 0);
  const QString name = instruction.left(gap);
  const bool memory = name.contains(".global") || name.contains(".shared") || name.contains(".const") ||
                      name.contains(".local");
  painter.setFont(codeFont(11));
  const double width = std::max(widthOf(name + " ", painter.font()), 130.0);
  paintText(painter, box, name,
            name.endsWith(':') ? theme().muted : (memory ? theme().rose : theme().violet));
  if (gap > 0) paintText(painter, box.adjusted(width, 0, 0, 0), instruction.mid(gap + 1), theme().text);
}

}  // namespace

DetailPanel::DetailPanel()
    : caption_(new ElidedLabel("muted")),
      stack_(new QStackedWidget),
      ptx_(new BarTable("ptx", 2, [this](const BarTable& table) { return ptxTable(table); })),
      problems_(new QListWidget),
      printed_(new QPlainTextEdit) {
  setObjectName("card");
  ptx_->setStyleSheet(ptx_->styleSheet() + " QScrollBar { margin-top: 0; }");  // it has no header
  ptx_->setAccessibleName("PTX of the current line");
  describeView(ptx_, "The instructions that the compiler made of the current line.");
  problems_->setObjectName("problems");
  problems_->setAccessibleName("Problems");
  describeView(problems_, "Enter goes to the line of an error, or to the moment of a fault.");
  problems_->setWordWrap(true);
  problems_->setTextElideMode(Qt::ElideNone);
  problems_->setResizeMode(QListView::Adjust);
  problems_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  problems_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  problems_->setSelectionMode(QAbstractItemView::NoSelection);
  problems_->setIconSize({8, 8});
  problems_->viewport()->setCursor(Qt::PointingHandCursor);
  for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
    connect(problems_, signal, this, [this](const QModelIndex& index) { chooseProblem(index.row()); });
  printed_->setObjectName("printed");
  printed_->setAccessibleName("Printed");
  describeView(printed_, "What the kernel has written with printf.");
  printed_->setReadOnly(true);
  printed_->setFont(codeFont(11));
  stack_->setStyleSheet(
      "QListWidget, QPlainTextEdit { background: transparent; border: none; } QListWidget { font-size: 12px; "
      "}");
  stack_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  stack_->setMinimumHeight(32);

  auto* header = new QHBoxLayout;
  header->setSpacing(4);
  auto* group = new QButtonGroup(this);
  constexpr std::array kHelps{"The instructions that the compiler made of the current line",
                              "The compiler's errors and warnings, and the faults that the model has found",
                              "What the kernel has written with printf"};
  for (QWidget* view : std::initializer_list<QWidget*>{ptx_, problems_, printed_}) {
    view->setMinimumHeight(32);
    const int index = stack_->addWidget(view);
    QToolButton* button = buttons_.emplace_back(new QToolButton);
    button->setText(kDetailTitles.at(index));
    button->setObjectName(idOf(button->text() + " tab"));
    button->setToolTip(tooltip(kHelps.at(index)));
    button->setProperty("role", "tab");
    button->setCheckable(true);
    group->addButton(button, index);
    header->addWidget(button);
  }
  connect(group, &QButtonGroup::idClicked, this, [this](int index) { setTab(static_cast<Tab>(index)); });
  caption_->setObjectName("detailCaption");
  caption_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  header->addWidget(caption_, 1);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 5, 12, 5);
  layout->setSpacing(2);
  layout->addLayout(header);
  layout->addWidget(stack_, 1);
  setVersions({}, {});
}

void DetailPanel::setVersions(const KernelVersion& latest, const KernelVersion& run) {
  const bool news = hasFailed(latest) && latest != latest_;
  const bool mended = problemsIn(latest) == 0 || (hasFailed(latest_) && !hasFailed(latest));
  const bool wasSilent = printed_->document()->isEmpty();
  latest_ = latest;
  if (std::exchange(run_, run) != run) printed_->setPlainText(run ? text(run.result->report.printed) : "");
  const bool silent = printed_->document()->isEmpty();
  listProblems();
  buttons_[static_cast<int>(Tab::Printed)]->setHidden(silent);

  const Tab usual = silent ? Tab::Ptx : Tab::Printed;
  const bool leave = (tab_ == Tab::Problems && mended) || silent != wasSilent;
  setTab(news ? Tab::Problems : (leave ? usual : tab_));
}

void DetailPanel::setTab(Tab tab) {
  const auto index = static_cast<int>(tab);
  buttons_[index]->setChecked(true);
  stack_->setCurrentIndex(index);
  setAccessibleName(kDetailTitles.at(index));
  const bool changed = std::exchange(tab_, tab) != tab;
  showCaption();
  if (changed) Q_EMIT tabChanged();
}

void DetailPanel::listProblems() {
  problems_->clear();
  const int count = problemsIn(latest_);
  buttons_[static_cast<int>(Tab::Problems)]->setText(count == 0 ? "Problems"
                                                                : QString("Problems (%1)").arg(count));
  if (count == 0) {
    auto* none = new QListWidgetItem("No errors, warnings or faults.", problems_);
    return none->setForeground(theme().muted);
  }
  const auto add = [this](const QString& place, const QString& kind, const QString& message, bool severe) {
    const QString head = place.isEmpty() ? sentence(kind).chopped(1) : place + ", " + kind;
    auto* item = new QListWidgetItem(head + ": " + message, problems_);
    item->setData(Qt::DecorationRole, severe ? theme().rose : theme().warm);
  };
  const auto placeOf = [](int line) { return line > 0 ? QString("Line %1").arg(line) : QString(); };
  for (const warps::Fault& fault : latest_.result->report.faults) {
    const bool two = fault.otherLine > 0 && fault.otherLine != fault.line;
    add(two ? QString("Lines %1 and %2").arg(fault.line).arg(fault.otherLine) : placeOf(fault.line),
        warps::nameOf(fault.kind),
        text(fault.message) + (fault.times > 1 ? " It happens " + countOf(fault.times, "time") + "." : ""),
        true);
  }
  for (const warps::Diagnostic& each : latest_.result->diagnostics)
    add(placeOf(each.line), each.error ? "error" : "warning", text(each.message), each.error);
  if (const std::optional<warps::CardRun>& run = latest_.result->card; failedOnCard(*latest_.result))
    add(placeOf(run->line), "on the card", sentence(text(run->failure)), true);
}

void DetailPanel::chooseProblem(int row) {
  if (row >= problemsIn(latest_)) return;
  const std::shared_ptr<const warps::Result> result = latest_.result;
  const auto faults = static_cast<int>(result->report.faults.size());
  if (row < faults) {
    Q_EMIT faultChosen(result->report.faults[row]);
  } else if (row - faults < std::ssize(result->diagnostics)) {
    Q_EMIT diagnosticChosen(result->diagnostics[row - faults]);
  } else {
    Q_EMIT diagnosticChosen({.line = result->card->line});
  }
}

void DetailPanel::setListing(std::vector<warps::PtxLine> listing) {
  listing_ = std::move(listing);
  showLine(0, 0, 0);
}

void DetailPanel::showLine(int line, int title, int ptxLine) {
  title_ = title;
  ofLine_.clear();
  std::ranges::copy_if(listing_, std::back_inserter(ofLine_),
                       [line](const warps::PtxLine& each) { return line > 0 && each.line == line; });
  const auto step = std::ranges::find(ofLine_, ptxLine, &warps::PtxLine::ptxLine);
  ptx_->refresh(step == ofLine_.end() ? -1 : static_cast<int>(step - ofLine_.begin()));
  showCaption();
}

void DetailPanel::showCaption() {
  QString caption;
  if (tab_ == Tab::Ptx && run_) {
    caption = title_ > 0 ? QString("line %1, by ").arg(title_) : "by ";
    caption += text(run_.kernel->compiler);
  } else if (tab_ == Tab::Problems && problemsIn(latest_) > 0) {
    const warps::Result& result = *latest_.result;
    if (std::ranges::any_of(result.diagnostics, &warps::Diagnostic::line))
      caption = "click one to go to its line";
    if (!result.report.faults.empty()) caption = "click a fault to see its moment";
  }
  caption_->setContent(caption);
}

TableContent DetailPanel::ptxTable(const BarTable& table) const {
  TableContent content{.rowHeight = 15, .margin = 10, .columns = {{"", 40}, {"", TableContent::kRest, 10}}};
  content.describe = [this](int row) {
    return row < std::ssize(ofLine_) ? text(ofLine_[row].text).simplified() : QString();
  };
  for (const warps::PtxLine& each : ofLine_) {
    const QString instruction = text(each.text).simplified();
    content.rows.push_back({{QString::number(each.ptxLine), theme().faint},
                            {.text = instruction, .bar = [instruction](QPainter& painter, const QRectF& box) {
                               paintInstruction(painter, box, instruction);
                             }}});
  }
  content.underRows = [this, &table](QPainter& painter) {
    if (ofLine_.empty())
      paintNote(painter, table.viewport()->rect(),
                run_ ? "The compiler made no instruction of this line." : "Nothing has been compiled.");
    if (table.chosenRow() >= 0)
      painter.fillRect(table.rowBox(table.chosenRow()), blend(theme().card, theme().accent, 0.15));
  };
  return content;
}

void DetailPanel::changeEvent(QEvent* event) {
  QFrame::changeEvent(event);
  if (event->type() == QEvent::StyleChange && std::ssize(buttons_) == std::ssize(kDetailTitles))
    listProblems();
}

}  // namespace ks::ui
