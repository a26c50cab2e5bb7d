#include "app/warps/window/kernel_looks.h"

#include <QComboBox>
#include <QJsonArray>

#include "app/shell/controller.h"
#include "gpu/jobs/warps_jobs.h"
#include "ui/common/format.h"
#include "ui/warps/occupancy_view.h"

namespace ks::app {
namespace {

QComboBox& pickerFor(const ui::WarpsPage& page, const QString& key) {
  return key == "card" ? *page.occupancy().findChild<QComboBox*>()
                       : *page.inspector().findChild<QComboBox*>("map");
}

/// An array's name is enough for its reads, and a part of a card's name for the card.
void pickItem(QComboBox& picker, const QString& key, const QString& wanted) {
  int index = picker.findText(wanted, Qt::MatchFixedString);
  if (index < 0)
    index = key == "card" ? picker.findText(wanted, Qt::MatchContains)
                          : picker.findText(wanted + ":", Qt::MatchStartsWith);
  QStringList items;
  for (int item = 0; item < picker.count(); ++item) items << picker.itemText(item);
  if (index < 0)
    throw UsageError(QString("the %1 must be one of: %2").arg(key, items.join(", ")).toStdString());
  picker.setCurrentIndex(index);
  Q_EMIT picker.activated(index);
}

}  // namespace

KernelLooks::KernelLooks(Ledger& ledger, ui::WarpsPage& page, Rivals& rivals)
    : page_(page), rivals_(rivals), tracer_(ledger) {
  connect(&page.inspector(), &ui::WarpInspector::traceWanted, this, [this](const warps::Moment& moment) {
    tracer_.start(TraceRequest{page_.run().kernel, page_.run().result, moment});
  });
  connect(&tracer_, &Runner::updated, this, [this](const Update& update) {
    const auto trace = update.result.as<warps::Trace>();
    if (trace) page_.setTrace(trace);
    if (trace && awaited_) goToAccess(std::exchange(awaited_, {}));
  });
  connect(&tracer_, &Runner::finished, this, [this](const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Failed) Q_EMIT failed(outcome.failure());
  });
}

void KernelLooks::forget() {
  awaited_ = {};
  tracer_.abandon();
}

void KernelLooks::goToAccess(AccessChoice choice) {
  if (page_.inspector().waiting()) {
    awaited_ = std::move(choice);
  } else if (const std::vector<warps::Moment> all = page_.inspector().accessMoments(); !all.empty()) {
    const auto count = static_cast<int>(all.size());
    page_.inspector().goTo(all[std::clamp(choice(count), 0, count - 1)]);
  }
}

void KernelLooks::read(QJsonObject& view) const {
  view["against"] = rivals_.chosen();
  view["ptx"] = page_.source().ptxWanted();
  view["card"] = pickerFor(page_, "card").currentText();
  if (!page_.run()) return;
  const warps::Moment moment = page_.inspector().moment();
  view["played"] = 0;
  view["moment"] = QJsonArray{moment.block, moment.thread, static_cast<qint64>(moment.step)};
  view["array"] = pickerFor(page_, "array").currentText();
}

void KernelLooks::apply(const QString& key, const QJsonValue& value) {
  if (key == "against") return rivals_.choose(value.toString());
  if (key == "ptx") return page_.source().setPtxWanted(value.toBool());
  if (key != "card" && !page_.run()) throw UsageError("no kernel has run, so there are no lanes to look at");
  if (key == "card" || key == "array") return pickItem(pickerFor(page_, key), key, value.toString());

  awaited_ = {};
  const int number = value.toInt();
  const warps::Report& report = page_.run().result->report;
  if (key == "played") {
    goToAccess([share = std::clamp(value.toDouble(), 0.0, 1.0)](int accesses) {
      return static_cast<int>(share * accesses);
    });
  } else if (key == "access") {
    goToAccess([number](int /*accesses*/) { return std::max(number, 1) - 1; });
  } else if (key == "line") {
    if (std::ranges::count(report.lines, number, &warps::LineCounts::line) == 0)
      throw UsageError("no instruction has run on line " + std::to_string(number));
    page_.inspector().goToLine(number);
  } else if (key == "fault") {
    if (number < 1 || number > std::ssize(report.faults))
      throw UsageError("the kernel has " + ui::countOf(report.faults.size(), "fault").toStdString());
    page_.inspector().goTo(report.faults[number - 1].moment);
  } else {
    const std::vector<double> numbers = numbersIn(key, value, 3, false);
    const auto whole = [&numbers](int index) {
      return static_cast<int>(std::clamp(numbers[index], 0.0, 1e9));
    };
    page_.inspector().goTo({whole(0), whole(1), whole(2)});
  }
}

}  // namespace ks::app
