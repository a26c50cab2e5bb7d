#include "ui/warps/warps_page.h"

#include <QPainter>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabBar>

#include "gpu/warps/exercise.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/headline.h"
#include "ui/common/widgets.h"
#include "ui/warps/count_wording.h"
#include "ui/warps/counts_view.h"
#include "ui/warps/occupancy_view.h"
#include "ui/warps/output_view.h"
#include "ui/warps/time_wording.h"

namespace ks::ui {
namespace {

constexpr std::array kWarpsFigures{"Verdict", "Sectors a request", "Wavefronts a request", "Lanes active",
                                   "Time"};

QString shapeWording(const warps::Dim3& shape) {
  QString words = formatCount(shape.x);
  if (shape.y > 1 || shape.z > 1) words += "×" + formatCount(shape.y);
  return shape.z > 1 ? words + "×" + formatCount(shape.z) : words;
}

QString launchWording(const KernelVersion& run) {
  const warps::Launch& launch = run.result->launch;
  QStringList parts{QString("%1 %2 of %3 %4")
                        .arg(shapeWording(launch.grid), launch.grid.count() == 1 ? "block" : "blocks",
                             shapeWording(launch.block), launch.block.count() == 1 ? "thread" : "threads")};
  if (const auto& piece = run.kernel->piece; piece && piece->exercise == run.result->exercise)
    parts << text(piece->origin);
  for (const warps::Size& size : launch.sizes) parts << text(size.name) + " " + formatCount(size.value);
  if (const int shared = run.result->report.sharedBytes; shared > 0)
    parts << countOf(shared, "byte") + " shared";
  return parts.join(" · ");
}

void tintLabel(QLabel& label, const QColor& ink) {
  const QString sheet = QString("QLabel { color: %1; }").arg(ink.name());
  if (sheet != label.styleSheet()) label.setStyleSheet(sheet);
}

}  // namespace

WarpsPage::WarpsPage(std::span<const warps::Task> tasks, std::span<const warps::Starter> starters)
    : headline_(new Headline(
          {kWarpsFigures[0], kWarpsFigures[1], kWarpsFigures[2], kWarpsFigures[3], kWarpsFigures[4]})),
      source_(new SourcePanel(tasks, starters, actions_)),
      tabs_(makeViewTabs("warpsViews", *actions_.views)),
      remark_(new ElidedLabel("muted")),
      views_(new QStackedWidget),
      absence_(makeLabel("", "lead")),
      counts_(new CountsView),
      output_(new OutputView),
      versions_(new VersionView(starters, actions_.pin)),
      occupancy_(new OccupancyView) {
  headline_->setNote(
      1,
      "Global memory is fetched in sectors of 32 bytes. A warp that reads 32 floats side by side takes 4.");
  headline_->setNote(
      2, "Shared memory serves a request in one wavefront, unless lanes ask one bank for different words.");
  headline_->setNote(3, "The share of a warp's 32 lanes that take part in its instructions.");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  layout->addWidget(headline_);
  layout->addWidget(makeSplitter(Qt::Horizontal, {{source_, 46}, {makeViews(), 54}}), 1);
  connectEditor();
  connectViews();
  forget();
}

QWidget* WarpsPage::makeViews() {
  absence_->setAlignment(Qt::AlignCenter);
  absence_->setWordWrap(true);
  for (QWidget* view :
       std::initializer_list<QWidget*>{new Card("Lanes", inspector_), counts_, output_, versions_,
                                       new Card("Occupancy", occupancy_), new Card("Results", absence_)})
    views_->addWidget(view);
  veil_ = new QWidget(views_);
  veil_->setAttribute(Qt::WA_TransparentForMouseEvents);
  veil_->installEventFilter(this);
  views_->installEventFilter(this);

  remark_->setObjectName("remark");
  remark_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  remark_->setFixedHeight(SourcePanel::kToolHeight);
  auto* row = new QWidget;
  markChrome({row});
  auto* tools = new QHBoxLayout(row);
  tools->setContentsMargins(0, 0, 4, 0);
  tools->addWidget(tabs_);
  tools->addWidget(remark_, 1);
  auto* pane = new QWidget;
  auto* layout = new QVBoxLayout(pane);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(6);
  layout->addWidget(row);
  layout->addWidget(views_, 1);
  return pane;
}

void WarpsPage::connectEditor() {
  KernelEditor* code = &editor();
  connect(actions_.undo, &QAction::triggered, code, &QTextEdit::undo);
  connect(actions_.redo, &QAction::triggered, code, &QTextEdit::redo);
  connect(
      code, &CodeEditor::sourceChanged, this,
      [this, code] {
        actions_.undo->setEnabled(code->document()->isUndoAvailable());
        actions_.redo->setEnabled(code->document()->isRedoAvailable());
      },
      Qt::QueuedConnection);
  KernelEditor* other = &versions_->source();
  other->letterLike(*code);
  connect(code->verticalScrollBar(), &QScrollBar::valueChanged, this,
          [code, other] { other->scrollLike(*code); });
  connect(code, &QTextEdit::cursorPositionChanged, this, [this, code] {
    if (code->hasFocus())
      source_->details().showLine(code->lineOfRun(code->caretLine()), code->caretLine(), 0);
  });
  connect(inspector_, &WarpInspector::stepShown, this, [this, code](int line, int ptxLine) {
    code->setStepLine(line, !code->hasFocus());
    const bool typing = code->hasFocus() && code->caretLine() != code->stepLine();
    source_->details().showLine(typing ? code->lineOfRun(code->caretLine()) : line,
                                typing ? code->caretLine() : code->stepLine(), ptxLine);
  });
}

void WarpsPage::connectViews() {
  for (int index = 0; QAction * action : actions_.views->actions()) {
    const auto chosen = static_cast<WarpsView>(index++);
    connect(action, &QAction::triggered, this, [this, chosen] { setView(chosen); });
  }
  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int index) { setView(static_cast<WarpsView>(index)); });

  const auto showLine = [this](int line) {
    setView(WarpsView::Lanes);
    inspector_->setFocus();
    inspector_->goToLine(line);
  };
  connect(&editor(), &KernelEditor::lineChosen, this, showLine);
  connect(counts_, &CountsView::lineChosen, this, showLine);
  connect(output_, &OutputView::elementChosen, this, &WarpsPage::showWriteOf);
  connect(&source_->details(), &DetailPanel::faultChosen, this, [this](const warps::Fault& fault) {
    setView(WarpsView::Lanes);
    inspector_->goTo(fault.moment);
  });
}

void WarpsPage::showWriteOf(int element) {
  if (!trace_) return;
  const auto map = std::ranges::find(trace_->maps, run_.result->output, &warps::ArrayMap::array);
  if (map == trace_->maps.end()) return;
  const warps::Use& use = map->cells[element * sizeof(float) / map->cellBytes];
  setView(WarpsView::Lanes);
  if (use.writes > 0) inspector_->goTo(use.lastWrite);
}

void WarpsPage::setName(const QString& name, bool unsaved) {
  name_ = name;
  unsaved_ = unsaved;
  showHeadline();
}

void WarpsPage::showResult(const KernelVersion& latest, std::vector<warps::PtxLine> listing) {
  latest_ = latest;
  if (latest.result->ran()) {
    source_->details().setListing(std::move(listing));
    showRun(latest);
    occupancy_->setKernel(static_cast<int>(latest.result->launch.block.count()),
                          latest.result->report.sharedBytes);
    inspector_->setResult(latest.result, *latest.kernel);
  }
  source_->showKernel(*latest.kernel, latest.result->exercise);
  arrange();
  if (hasFocus() && inspector_->isVisible()) inspector_->setFocus();
}

void WarpsPage::forget() {
  latest_ = {};
  inspector_->clear();
  source_->details().setListing({});
  showRun({});
  arrange();
}

void WarpsPage::showRun(const KernelVersion& run) {
  run_ = run;
  trace_.reset();
  editor().setRun(run);
  counts_->setRun(run);
  output_->setRun(run);
}

void WarpsPage::setTrace(std::shared_ptr<const warps::Trace> trace) {
  trace_ = trace;
  inspector_->setTrace(std::move(trace));
}

void WarpsPage::setOther(const KernelVersion& other) {
  // Nothing moves under the hand that types.
  const bool mayScroll = !versions_->other() || !editor().hasFocus();
  versions_->setVersions(other, run_);
  editor().markChanges(view_ == WarpsView::Compare ? other : KernelVersion(), &Theme::green);
  if (mayScroll) editor().revealChange();
  versions_->source().scrollLike(editor());
  versions_->source().revealChange();
}

void WarpsPage::setView(WarpsView view) {
  if (std::exchange(view_, view) == view) return;
  arrange();
  Q_EMIT viewChanged();
}

void WarpsPage::arrange() {
  const auto index = static_cast<int>(view_);
  const QSignalBlocker quiet(tabs_);
  tabs_->setCurrentIndex(index);
  actions_.views->actions()[index]->setChecked(true);
  actions_.pin->setEnabled(static_cast<bool>(run_));

  absence_->setText(latest_ ? "The pictures will appear as soon as the kernel can run. What stands in its "
                              "way is listed under the source."
                            : "The kernel has not run yet.");
  if (views_->isAncestorOf(focusWidget()) && views_->currentIndex() != (run_ ? index : -1)) setFocus();
  views_->setCurrentIndex(run_ || view_ == WarpsView::Occupancy ? index : views_->count() - 1);
  // A view that is out of sight has no say in how small the window can be.
  for (int each = 0; each < views_->count(); ++each) {
    const QSizePolicy::Policy say =
        each == views_->currentIndex() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
    views_->widget(each)->setSizePolicy(say, say);
  }
  veil_->setVisible(outdated());
  veil_->raise();
  editor().setLatest(latest_);
  source_->details().setVersions(latest_, run_);
  showHeadline();
}

void WarpsPage::showHeadline() {
  const std::span<const warps::Starter> known = warps::builtInKernels();
  const auto starter = std::ranges::find(known, name_.toStdString(), &warps::Starter::name);
  const QString title =
      starter == known.end()
          ? name_
          : (starter->exercise == "free" ? "" : text(source_->task().title) + ": ") + text(starter->title);
  headline_->setInput(unsaved_ ? title + " (edited)" : title,
                      run_ ? (outdated() ? "Out of date: " : "On the model: ") + launchWording(run_) : "");
  const TimeWording time = timeWordingOf(latest_);
  remark_->setContent(outdated() ? "Out of date: the last version that ran" : time.remark);
  tintLabel(*remark_, outdated() ? theme().rose : theme().muted);

  const auto show = [this](int index, const QString& figure, const QColor& ink) {
    headline_->setFigure(index, figure);
    tintLabel(*headline_->findChild<QLabel*>(kWarpsFigures.at(index)), ink);
  };
  const RunVerdict verdict = latest_ ? verdictOn(*latest_.result) : RunVerdict{"–", kWarpsFigures[0]};
  show(0, verdict.figure, !latest_ ? theme().text : (verdict.good ? theme().green : theme().rose));
  headline_->setCaption(0, verdict.caption);

  const warps::Counts counts = run_ ? run_.result->report.counts : warps::Counts();
  const auto ink = [this](double waste) {
    constexpr double kGlaring = 0.25;
    return outdated() ? theme().faint : (waste >= kGlaring ? inkOfWaste(waste) : theme().text);
  };
  show(1, formatQuotient(counts.sectors(), globalRequestsIn(counts)), ink(counts.excessSectors()));
  show(2, formatQuotient(counts.wavefronts(), sharedRequestsIn(counts)),
       ink(counts.wavefronts() > counts.idealWavefronts ? counts.conflicts() : 0));
  show(3, formatActiveLanes(counts), ink(counts.idleLanes()));
  show(4, time.figure, ink(0));
  headline_->setCaption(4, time.caption);
  headline_->setNote(4, time.note);
}

/// Or the window would give the focus to the first picker, where any key opens another kernel.
void WarpsPage::showEvent(QShowEvent* /*event*/) {
  if (focusWidget() == nullptr) setFocus();
}

void WarpsPage::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) showHeadline();
}

bool WarpsPage::eventFilter(QObject* watched, QEvent* event) {
  if (watched == views_ && event->type() == QEvent::Resize) veil_->resize(views_->size());
  if (watched != veil_ || event->type() != QEvent::Paint) return false;
  QPainter(veil_).fillRect(veil_->rect(), withAlpha(theme().window, 0.5));
  return true;
}

}  // namespace ks::ui
