#include "ui/profile/roofline_axes.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/common/format.h"
#include "ui/common/lettering.h"
#include "ui/common/theme.h"

namespace ks::ui {
namespace {

QString rateTick(int decade) {
  constexpr std::array kPrefixes{"", " k", " M", " G", " T", " P"};
  const int prefix = std::clamp(decade / 3, 0, static_cast<int>(kPrefixes.size()) - 1);
  return QString::number(std::pow(10, decade - 3 * prefix)) + kPrefixes[prefix];
}

QString intensityTick(int decade) {
  return decade < 0 ? QString::number(std::pow(10, decade)) : formatCount(std::pow(10, decade));
}

}  // namespace

std::vector<Roof> roofsOf(const lab::Ceilings& ceilings) {
  using enum Standing::Bound;
  const bool card = ceilings.device.backend == Backend::Cuda;
  std::vector<Roof> roofs{{"Tensor cores", ceilings.tensor},
                          {"Single precision", ceilings.singlePrecision, Arithmetic, true},
                          {"Double precision", ceilings.doublePrecision},
                          {"One core, vector", ceilings.device.processors > 1 ? ceilings.oneCore : 0},
                          {"One core, scalar", ceilings.scalar},
                          {card ? "L1 and shared" : "L1 cache", ceilings.firstCache, FirstCache},
                          {"L2 cache", ceilings.cache, Cache},
                          {"Memory", ceilings.memory, Memory, true}};
  std::erase_if(roofs, [](const Roof& roof) { return !(roof.rate > 0); });
  std::ranges::sort(roofs, std::greater(), &Roof::rate);
  return roofs;
}

RooflineAxes::RooflineAxes(const RooflineScene& scene, std::span<const Roof> roofs, const QRectF& area)
    : area_(area) {
  std::vector<double> intensities;
  std::vector<double> rates;
  for (const RooflineScene::Entry& entry : scene.entries) {
    if (!entry.standing.hasPoint()) continue;
    intensities.push_back(entry.standing.intensity());
    rates.push_back(entry.standing.operationsPerSecond);
  }
  for (const Roof& roof : roofs) {
    if (!roof.flat()) continue;
    rates.push_back(roof.rate);
    if (roof.main) rates.push_back(roof.rate / 30);  // enough of the slopes to write on
    for (const Roof& slope : roofs) {
      if (slope.flat() || !slope.main) continue;
      const double corner = roof.rate / slope.rate;
      intensities.push_back(corner);
      if (roof.main) intensities.insert(intensities.end(), {corner / 20, corner * 2});
    }
  }
  const auto around = [](const std::vector<double>& values, double margin, double step) {
    if (values.empty()) return Decades();
    const auto [least, most] = std::ranges::minmax(values);
    return Decades{step * std::floor((std::log10(least) - margin) / step),
                   step * std::ceil((std::log10(most) + margin) / step)};
  };
  across_ = around(intensities, 0.3, 0.5);
  up_ = around(rates, 0.2, 0.25);
  // Each axis needs two ticks to be read.
  for (Decades* axis : {&across_, &up_}) {
    if (std::floor(axis->high) <= std::ceil(axis->low))
      *axis = {std::floor(axis->low), std::ceil(axis->high)};
  }
}

double RooflineAxes::Decades::shareOf(double value) const {
  return (std::log10(value) - low) / (high - low);
}

QPointF RooflineAxes::at(double intensity, double rate) const {
  return {area_.left() + area_.width() * across_.shareOf(intensity),
          area_.bottom() - area_.height() * up_.shareOf(rate)};
}

double RooflineAxes::leastIntensity() const {
  return std::pow(10, across_.low);
}

double RooflineAxes::leastRate() const {
  return std::pow(10, up_.low);
}

void RooflineAxes::paint(QPainter& painter, double scale) const {
  const double line = 15 * scale;
  const auto forEachTick = [](const Decades& axis, double length, double pitch, const auto& tick) {
    const auto stride = static_cast<int>(std::ceil(pitch * (axis.high - axis.low) / std::max(length, 1.0)));
    for (auto decade = static_cast<int>(std::ceil(axis.low)); decade <= axis.high; ++decade)
      tick(decade, decade % stride == 0);
  };
  forEachTick(across_, area_.width(), 56 * scale, [&](int decade, bool named) {
    const double x = std::round(at(std::pow(10, decade), 1).x());
    painter.fillRect(QRectF(x, area_.top(), 1, area_.height()), theme().grid);
    if (named)
      paintText(painter, {x - 50, area_.bottom() + 2, 100, line}, intensityTick(decade), theme().muted,
                Qt::AlignHCenter);
  });
  forEachTick(up_, area_.height(), line, [&](int decade, bool named) {
    const double y = std::round(at(1, std::pow(10, decade)).y());
    painter.fillRect(QRectF(area_.left(), y, area_.width(), 1), theme().grid);
    if (named)
      paintText(painter, {0, y - line / 2, area_.left() - 5, line}, rateTick(decade), theme().muted,
                Qt::AlignRight);
  });
  painter.fillRect(QRectF(area_.left(), area_.bottom(), area_.width(), 1), theme().border);
  painter.fillRect(QRectF(area_.left(), area_.top(), 1, area_.height()), theme().border);

  paintText(painter, {area_.left(), area_.bottom() + line + 1, area_.width(), line}, "Operations a byte",
            theme().muted, Qt::AlignHCenter);
  painter.save();
  painter.translate(0, area_.bottom());
  painter.rotate(-90);
  paintText(painter, {0, 0, area_.height(), line},
            firstThatFits({"Operations a second", "FLOP/s"}, area_.height(), painter.font()), theme().muted,
            Qt::AlignHCenter);
  painter.restore();
}

}  // namespace ks::ui
