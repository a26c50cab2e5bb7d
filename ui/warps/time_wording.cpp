#include "ui/warps/time_wording.h"

#include <QRegularExpression>

#include "ui/common/format.h"

namespace ks::ui {
namespace {

/// "H100" for "NVIDIA H100 80GB HBM3".
QString cardModelOf(const std::string& name) {
  constexpr int kLongest = 14;
  static const QRegularExpression kClutter(R"(NVIDIA |GeForce |Tesla |[ -](\d+GB|SXM|PCI|Laptop).*|,.*)");
  return text(name).remove(kClutter).left(kLongest);
}

QString realSizesWording(const std::vector<warps::Size>& sizes) {
  QStringList parts;
  for (const warps::Size& size : sizes) parts << text(size.name) + " " + formatCount(size.value);
  return parts.join(", ");
}

}  // namespace

TimeWording timeWordingOf(const KernelVersion& version) {
  if (!version) return {};
  if (const std::optional<warps::CardRun>& run = version.result->card) {
    const QString card = cardModelOf(run->device.name);
    if (!run->timed()) return {"–", card, "No time: " + text(run->failure), sentence(text(run->failure))};
    const QString sizes = realSizesWording(run->sizes);
    return {
        formatDuration(run->medianMs()), card + ", measured", "Timed with " + sizes,
        QString(
            "On %1, with %2. After a warm-up, %3 launches took from %4 to %5. The counts are the model's.")
            .arg(text(run->device.label()), sizes, QString::number(run->ms.size()),
                 formatDuration(run->ms.front()), formatDuration(run->ms.back()))};
  }
  const std::optional<warps::RecordedTime> recorded = warps::recordedTimeOf(*version.kernel);
  if (!recorded) return {};
  if (const QString failure = text(recorded->failure); !failure.isEmpty())
    return {"–", cardModelOf(recorded->card) + ", recorded", "On the card " + failure, sentence(failure)};
  const QString sizes = realSizesWording(recorded->sizes);
  return {
      formatDuration(recorded->ms), cardModelOf(recorded->card) + ", recorded", "Recorded with " + sizes,
      QString("This starter's time was recorded on %1, with %2. An edited kernel needs a card of its own.")
          .arg(text(recorded->card), sizes)};
}

}  // namespace ks::ui
