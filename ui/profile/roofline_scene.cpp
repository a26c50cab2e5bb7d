#include "ui/profile/roofline_scene.h"

#include <QStringList>
#include <algorithm>

#include "ui/common/format.h"
#include "ui/profile/kernel_notes.h"

namespace ks::ui {

QString RooflineScene::Entry::description() const {
  QStringList lines{title, QString("%1, or %2 of its method's time on this device")
                               .arg(formatDuration(kernel.row.totalMs), formatPercent(timeShare))};
  const Counting counting = countingOf(kernel);
  if (standing.hasPoint()) {
    lines.append(QString("%1 and %2: %3 operations a byte")
                     .arg(formatRate(standing.operationsPerSecond, "FLOP"),
                          formatRate(standing.bytesPerSecond, "B"),
                          standing.intensity() < 100 ? formatShort(standing.intensity())
                                                     : formatCount(standing.intensity())));
  } else if (standing.bytesPerSecond > 0) {
    lines.append(formatRate(standing.bytesPerSecond, "B") +
                 ". It has no point, as no floating-point operations are counted.");
  } else {
    lines.append("It has no point, as its bytes are not counted.");
  }
  if (standing.fromMoves)
    lines.append(QString("Its operations are %1 for each move, counted from the source.").arg(counting.each));
  if (standing.path == Standing::Bound::FirstCache)
    lines.append("Its bytes are all that it loads: " + text(counting.basis) + ".");
  if (standing.tooBrief) {
    lines.append(
        standing.path == Standing::Bound::Bus
            ? "It seems faster than the bus: a small copy ends when its bytes are sent, before they arrive."
            : "It seems faster than its ceiling, since very short calls are timed short.");
  }
  if (standing.bound == Standing::Bound::Unknown) return lines.join('\n');

  const bool arithmetic = standing.bound == Standing::Bound::Arithmetic;
  lines.append(
      QString("%1 of the %2 ceiling, %3")
          .arg(formatPercent(standing.share), nameOf(standing.bound),
               arithmetic ? formatRate(standing.arithmetic, "FLOP") : formatRate(standing.bandwidth, "B")));
  if (standing.bound == Standing::Bound::Cache)
    lines.append("It is faster than the memory, so its data must come from the cache.");
  if (kernel.row.onCpu() && kernel.row.shape.threads < kernel.device.processors) {
    lines.append(QString("The ceiling is for %1 threads, and it used %2.")
                     .arg(kernel.device.processors)
                     .arg(kernel.row.shape.threads));
  } else if (standing.holder() == Standing::Bound::Unknown) {
    lines.append(
        "So far below, something else sets its pace, such as waiting, branches or the fixed cost of a call.");
  }
  return lines.join('\n');
}

RooflineScene RooflineScene::of(const Device& device, std::span<const lab::Kernel> kernels,
                                std::span<const lab::Ceilings> ceilings) {
  RooflineScene scene;
  scene.ceilings = ceilingsOf(ceilings, device);
  std::vector<lab::Kernel> here;
  std::ranges::copy_if(kernels, std::back_inserter(here),
                       [id = device.id()](const lab::Kernel& kernel) { return kernel.device.id() == id; });
  for (const lab::Kernel& kernel : here)
    scene.entries.push_back(
        {kernel, titleOf(kernel, here), standingOf(kernel, scene.ceilings), timeShareOf(kernel, here)});
  std::ranges::sort(scene.entries, {}, [&here](const Entry& entry) {
    const auto method = std::ranges::find(here, entry.kernel.method, &lab::Kernel::method) - here.begin();
    return std::tuple(method, -entry.kernel.row.totalMs, entry.title);
  });
  return scene;
}

int RooflineScene::indexOf(const lab::Kernel& kernel) const {
  const auto found =
      std::ranges::find_if(entries, [&kernel](const Entry& entry) { return entry.kernel.is(kernel); });
  return found == entries.end() ? -1 : static_cast<int>(found - entries.begin());
}

}  // namespace ks::ui
