// Cities that are placed to be looked at: a matrix's by scaling, and a picture's by stippling.

#include "gpu/runtime/random.h"
#include "gpu/tour/scaling.h"
#include "gpu/tour/stipple.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;
using namespace ks::tour;

namespace {

double apart(const City& a, const City& b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

std::vector<City> scattered(int size) {
  Random random;
  std::vector<City> cities(size);
  for (City& city : cities) city = {1000 * random.uniform(), 400 * random.uniform()};
  return cities;
}

Matrix matrixOf(int size, const std::function<double(int, int)>& leg) {
  std::vector<double> weights;
  for (int from = 0; from < size; ++from) {
    for (int to = 0; to < size; ++to) weights.push_back(leg(from, to));
  }
  return {size, std::move(weights)};
}

/// The sum of the errors in all distances, as a share of their sum.
double distortion(std::span<const City> truth, std::span<const City> map) {
  double errors = 0;
  double sum = 0;
  for (std::size_t a = 0; a < truth.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      errors += std::abs(apart(map[a], map[b]) - apart(truth[a], truth[b]));
      sum += apart(truth[a], truth[b]);
    }
  }
  return errors / sum;
}

double closestPair(std::span<const City> cities) {
  double closest = INFINITY;
  for (std::size_t a = 0; a < cities.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) closest = std::min(closest, apart(cities[a], cities[b]));
  }
  return closest;
}

/// 90 by 60 pixels: black at the top left, half grey at the top right, and white below.
GreyImage threeTones() {
  GreyImage image{90, 60};
  for (int pixel = 0; pixel < 90 * 60; ++pixel)
    image.pixels.push_back(pixel >= 90 * 30 ? 254 : (pixel % 90 < 45 ? 0 : 127));
  return image;
}

}  // namespace

class TestTourPictures : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void scalingRecoversAPlane() {
    for (const int size : {2, 3, 4, 30, 400}) {
      const std::vector<City> truth = scattered(size);
      const Matrix matrix = matrixOf(size, [&](int a, int b) { return apart(truth[a], truth[b]); });
      KS_VERIFY_NEAR(distortion(truth, placeByScaling(matrix)), 0, 1e-3);
      QVERIFY(placeByScaling(matrix) == placeByScaling(matrix));
    }
  }

  void scalingSeesThroughNoiseAndFillers() {
    const std::vector<City> truth = scattered(200);
    Random random;
    const auto errorWith = [&](const std::function<double(double)>& spoil) {
      const Matrix matrix = matrixOf(200, [&](int a, int b) { return spoil(apart(truth[a], truth[b])); });
      return distortion(truth, placeByScaling(matrix));
    };
    KS_VERIFY_NEAR(errorWith([&](double leg) { return leg * (0.8 + 0.4 * random.uniform()); }), 0, 0.03);
    KS_VERIFY_NEAR(errorWith([&](double leg) { return random.below(3) == 0 ? 1e8 : leg; }), 0, 0.03);
    KS_VERIFY_NEAR(errorWith([](double leg) { return leg > 130 ? 99999 : leg; }), 0, 0.06);
  }

  void scalingGivesEveryCityAPlaceOfItsOwn() {
    Random random;
    const std::vector<std::function<double(int, int)>> legs{
        [](int, int) { return 0; },
        [](int, int) { return 1e15; },
        [](int a, int b) { return std::abs(a - b); },
        [](int a, int b) { return a % 2 == b % 2 ? 0 : 5; },
        [](int a, int b) { return a % 2 == b % 2 ? 1 : 1e9; },
        [&](int, int) { return random.normal(); }};
    for (const auto& leg : legs) {
      for (const int size : {1, 2, 3, 17, 90}) {
        const std::vector<City> map = placeByScaling(matrixOf(size, leg));
        QCOMPARE(std::ssize(map), size);
        double reach = 0;
        for (const City& city : map) {
          QVERIFY(apart(city, {}) < kMaxCoordinate);
          reach = std::max(reach, apart(city, map.front()));
        }
        QVERIFY(closestPair(map) > 1e-4 * reach);
      }
    }
  }

  void stipplingFollowsTheTonesEvenly() {
    const std::vector<City> cities = stipple(threeTones(), 1500);
    QCOMPARE(std::ssize(cities), 1500);
    QVERIFY(cities == stipple(threeTones(), 1500));
    for (const City& city : cities) QVERIFY(city.x >= 0 && city.x < 90 && city.y > 30 && city.y <= 60);

    // Half as dark needs half the line, which is a quarter of the cities.
    const auto grey =
        std::count_if(cities.begin(), cities.end(), [](const City& city) { return city.x >= 45; });
    KS_VERIFY_NEAR(static_cast<double>(grey), 300, 15);
    KS_VERIFY_NEAR(closestPair(cities), 1.1, 0.6);  // a honeycomb has 1.14, and random cities about 0.02
  }

  void stipplingGivesAnyNumberOfCities() {
    const GreyImage speck{2, 1, {255, 0}};
    for (const int count : {1, 2, 3, 500}) {
      const std::vector<City> cities = stipple(speck, count);
      QCOMPARE(std::ssize(cities), count);
      QVERIFY(closestPair(cities) > 0);
    }
    QCOMPARE(std::ssize(stipple(samplePicture(), 50'000)), 50'000);
  }

  void stipplingRefusesWhatItCannotDraw() {
    KS_VERIFY_CONTAINS(errorOf([] { stipple({2, 1, {255, 255}}, 10); }), "blank");
    KS_VERIFY_CONTAINS(errorOf([] { stipple({2, 1, {0, 0}}, 10); }), "blank");
    KS_VERIFY_CONTAINS(errorOf([] { stipple({}, 10); }), "no pixels");
    KS_VERIFY_CONTAINS(errorOf([] { stipple(threeTones(), 0); }), "from 1 to");
  }

  void bothCanBeStopped() {
    std::stop_source source;
    source.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, stipple(threeTones(), 100, source.get_token()));
    QVERIFY_THROWS_EXCEPTION(Cancelled, placeByScaling(matrixOf(5, std::plus()), source.get_token()));
  }
};

KS_GUILESS_SUITE(TestTourPictures)
#include "test_tour_pictures.moc"
