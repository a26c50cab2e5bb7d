// The CPU's Fourier transforms agree with their definition, and give the same bits with every instruction
// set.

#include <QScopeGuard>
#include <numbers>
#include <random>

#include "gpu/filter/fft.h"
#include "gpu/runtime/instruction_set.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::filter;
using namespace ks::test;

namespace {

template <class Real>
using Points = std::vector<std::complex<Real>>;

template <class Real>
Points<Real> randomPoints(std::size_t size) {
  std::mt19937 random(size);
  std::uniform_real_distribution<Real> part(-1, 1);
  Points<Real> points(size);
  for (auto& point : points) point = {part(random), part(random)};
  return points;
}

/// The largest error in about 30 bins, as a share of a typical bin. `sign` is that of the exponent.
template <class Real>
double strayOf(const Points<Real>& points, std::span<const std::complex<Real>> bins, int sign) {
  const std::size_t size = points.size();
  Points<long double> roots(size);
  for (std::size_t at = 0; at < size; ++at)
    roots[at] = std::polar(1.0L, sign * 2 * std::numbers::pi_v<long double> * at / size);
  long double largest = 0;
  const auto check = [&](std::size_t bin) {
    std::complex<long double> sum;
    for (std::size_t at = 0; at < size; ++at)
      sum += std::complex<long double>(points[at]) * roots[bin * at % size];
    const long double error = std::abs(sum - std::complex<long double>(bins[bin]));
    if (!(error <= largest)) largest = error;
  };
  for (std::size_t bin = 0; bin < bins.size(); bin += bins.size() / 30 | 1) check(bin);
  check(bins.size() / 2);
  check(bins.size() - 1);
  return static_cast<double>(largest) / std::sqrt(size);
}

template <class Real>
Points<Real> transformed(const Points<Real>& points, int sign) {
  const Fft<Real> fft(points.size());
  Points<Real> bins(points.size());
  sign < 0 ? fft.forward(points, bins) : fft.inverse(points, bins);
  return bins;
}

}  // namespace

class TestFft : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void complexTransformsMatchTheDefinition() {
    for (std::size_t size = 1; size <= 16384; size *= 2) {
      const auto floats = randomPoints<float>(size);
      const auto doubles = randomPoints<double>(size);
      for (const int sign : {-1, 1}) {
        KS_VERIFY_NEAR(strayOf<float>(floats, transformed(floats, sign), sign), 0, 5e-7);
        KS_VERIFY_NEAR(strayOf<double>(doubles, transformed(doubles, sign), sign), 0, 2e-15);
      }
    }
  }

  void realTransformsMatchTheDefinition() {
    Rig rig;
    for (int size = 2; size <= 16384; size *= 2) {
      auto points = randomPoints<double>(size);
      const RealFft fft(rig.context, size);
      for (int at = 0; at < size; ++at) points[at] = fft.input()[at] = points[at].real();
      const auto bins = fft.run();
      QCOMPARE(std::ssize(bins), size / 2 + 1);
      KS_VERIFY_NEAR(strayOf(points, bins, -1), 0, 2e-15);
    }
  }

  void everyInstructionSetGivesTheSameBits() {
    const auto restore = qScopeGuard([] { usedInstructionSet = bestInstructionSet(); });
    const auto all = [](std::size_t size, int sign) {
      return std::pair(transformed(randomPoints<float>(size), sign),
                       transformed(randomPoints<double>(size), sign));
    };
    for (const std::size_t size : {128, 256, 8192, 16384}) {
      for (const int sign : {-1, 1}) {
        usedInstructionSet = InstructionSet::Baseline;
        const auto plain = all(size, sign);
        for (int set = 1; set <= static_cast<int>(bestInstructionSet()); ++set) {
          usedInstructionSet = static_cast<InstructionSet>(set);
          QVERIFY(all(size, sign) == plain);
        }
      }
    }
  }

  void otherSizesAreRefused() {
    Rig rig;
    KS_VERIFY_CONTAINS(errorOf([] { const ComplexFft fft(1000); }), "1000 points");
    for (const int size : {0, 1, 3, 258})
      KS_VERIFY_CONTAINS(errorOf([&] { const RealFft fft(rig.context, size); }), "no Fourier transform");
  }
};

KS_GUILESS_SUITE(TestFft)
#include "test_fft.moc"
