#include "ui/warps/output_view.h"

#include <numeric>

#include "ui/common/bar_table.h"
#include "ui/common/controls.h"
#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/widgets.h"
#include "ui/warps/count_wording.h"
#include "ui/warps/output_pictures.h"

namespace ks::ui {
namespace {

QString outputCaption(const warps::Result& result) {
  const QString all = countOf(result.report.buffers[result.output].words.size(), "element");
  if (!result.report.finished) return "as it was when a fault ended the launch";
  if (!result.comparison) return all + "; this exercise has no reference";
  if (const auto wrong = std::ssize(result.comparison->wrong); wrong > 0)
    return QString("%1 of %2 %3 wrong").arg(formatTally(wrong), all, wrong == 1 ? "is" : "are");
  const double worst = result.comparison->worstError;
  return all + (worst > 0 ? ", right to within " + formatSmall(worst) : ", exactly right");
}

QString formatElement(double value) {
  return std::isnan(value) ? "NaN" : QString::number(value, 'g', 7).replace('-', QChar(u'−'));
}

}  // namespace

OutputView::OutputView()
    : plot_(new OutputPlot),
      matrices_(new MatrixPictures),
      response_(new ResponsePlot),
      elements_(new BarTable("elements", 4, [this](const BarTable& table) { return elements(table); })),
      responseCard_(new Card("Response", response_)),
      elementCard_(new Card("Elements", elements_)) {
  auto* pictures = new QWidget;
  auto* either = new QVBoxLayout(pictures);
  either->setContentsMargins(0, 0, 0, 0);
  either->addWidget(plot_);
  either->addWidget(matrices_);
  outputCard_ = new Card("Output", pictures);
  outputCard_->nameCaption("outputCaption");
  responseCard_->setCaption("from its answer to an impulse");
  describeView(matrices_, "Ctrl and the arrows move a pointer, which reads out the element under it.");
  describeView(elements_, "Up and Down choose an element, and Enter shows the lanes as they write it.");
  connect(elements_, &BarTable::opened, this, [this](int row) { Q_EMIT elementChosen(listed_[row]); });

  auto* below = new QHBoxLayout;
  below->addWidget(responseCard_, 4);
  below->addWidget(elementCard_, 3);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(kGap);
  layout->addWidget(outputCard_, 5);
  layout->addLayout(below, 4);
  present();
}

void OutputView::setRun(const KernelVersion& run) {
  const bool any =
      run && run.result->output >= 0 && run.result->output < std::ssize(run.result->report.buffers);
  result_ = any ? run.result : nullptr;
  listed_.clear();
  stale_ = true;
  if (isVisible()) present();
}

void OutputView::showEvent(QShowEvent* /*event*/) {
  if (stale_) present();
}

void OutputView::present() {
  constexpr std::size_t kMostListed = 256;
  stale_ = false;
  const warps::Buffer* output = result_ ? &result_->report.buffers[result_->output] : nullptr;
  const bool matrix = output != nullptr && output->columns > 0;
  plot_->setHidden(output == nullptr || matrix);
  matrices_->setHidden(output != nullptr && !matrix);
  matrices_->setResult(matrix ? result_ : nullptr);
  if (output != nullptr && !matrix) plot_->setResult(*result_);
  outputCard_->setCaption(result_ ? outputCaption(*result_) : "");

  responseCard_->setHidden(!result_ || !result_->response);
  if (result_ && result_->response) response_->setResponse(*result_->response);

  const bool wrong = result_ && !result_->correct().value_or(true);
  const std::size_t all =
      wrong ? result_->comparison->wrong.size() : (output != nullptr ? output->words.size() : 0);
  listed_.resize(std::min(all, kMostListed));
  std::iota(listed_.begin(), listed_.end(), 0);
  if (wrong) std::copy_n(result_->comparison->wrong.begin(), listed_.size(), listed_.begin());
  const QString first = all > kMostListed ? QString("the first %1").arg(kMostListed) : "";
  elementCard_->setCaption(wrong ? (first.isEmpty() ? "those" : first) + " that are wrong" : first);
  elements_->refresh(-1);
}

TableContent OutputView::elements(const BarTable& table) const {
  const bool compared = result_ && result_->comparison;
  const bool wide = table.width() > 440;
  const double value = wide ? 110 : 84;
  TableContent content{.headerHeight = 20,
                       .rowHeight = 18,
                       .margin = 10,
                       .help = "Double-click an element to see the lanes as they write it.",
                       .columns = {{"Element", TableContent::kRest, 2},
                                   {"Kernel", value},
                                   {"Reference", compared ? value : 0},
                                   {"Difference", compared && wide ? value : 0}}};
  content.describe = [](int /*row*/) { return QString("Double-click to see the lanes as they write it."); };
  content.underRows = [&table](QPainter& painter) {
    if (table.chosenRow() >= 0) painter.fillRect(table.rowBox(table.chosenRow()), theme().hover);
  };
  for (const int index : listed_) {
    const warps::Buffer& output = result_->report.buffers[result_->output];
    const double wanted = compared ? result_->comparison->reference[index] : 0;
    const QColor ink = result_->correct().value_or(true) ? theme().text : theme().rose;
    content.rows.push_back(
        {{elementName(output, index), theme().muted},
         {formatElement(output[index]), ink},
         {formatElement(wanted)},
         {std::isnan(output[index]) ? "–" : formatValue(output[index] - wanted), theme().muted}});
  }
  return content;
}

}  // namespace ks::ui
