#pragma once

#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>
#include <span>

#include "app/io/reading.h"
#include "app/session/load_request.h"
#include "gpu/filter/signal.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/method.h"
#include "gpu/tour/problem.h"
#include "tests/support/suite.h"

namespace ks::test {

#ifdef KS_SANITIZED
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

/// Probed once for the whole test program.
const DeviceList& devices();

/// A context on the first device of a backend, with a ledger of its own.
struct Rig {
  explicit Rig(Backend backend = Backend::Cpu);

  Ledger ledger;
  Context context;
};

/// Adds the column "row", and a data row such as "cuda/fft" for each method.
void addMethodRows(std::span<const MethodInfo> methods);

/// The `kernelscope` of this build.
const char* programPath();

/// A file in tests/data.
QString casePath(const QString& relative);

/// Adds the columns "path" and "expected", and a data row for each entry of that folder's expected.json.
void addCaseRows(const QString& folder);

/// A file under KERNELSCOPE_DATA; empty if it is not there.
QString publicPath(const QString& relative);

QString writeFile(const QTemporaryDir& folder, const QString& name, const QByteArray& content);
QByteArray readFile(const QString& path);
QString writeWav(const QTemporaryDir& folder, const QString& name, const filter::Signal& signal);

std::shared_ptr<const tour::Problem> readCities(const QString& path,
                                                std::vector<std::string>* warnings = nullptr);
std::shared_ptr<const filter::Signal> readSound(const QString& path,
                                                std::vector<std::string>* warnings = nullptr);

/// Asks for a sample of so many cities.
decltype(app::LoadRequest::options) citiesOption(int cities);

/// One entry of Values.
template <class Enum>
Values::value_type chosen(const Parameter& parameter, Enum choice) {
  return {std::string(parameter.name), static_cast<double>(choice)};
}

/// White noise between -1 and 1.
filter::Signal noise(int sampleRate, int channels, std::int64_t frames);

bool isPermutation(std::span<const int> order, int size);

/// The message of the Error that `work` throws, as the terminal words it; empty if it throws none.
QString errorOf(const std::function<void()>& work);

/// Calls of operator new so far, in programs that link count_new.cpp.
std::uint64_t newCalls();

}  // namespace ks::test

#define KS_SKIP_WITHOUT(backend)                                           \
  if ((backend) == ks::Backend::Cuda && ks::test::devices().cards.empty()) \
  QSKIP(("no CUDA device: " + ks::test::devices().whyNoCard).c_str())

#define KS_VERIFY_CONTAINS(text, part) \
  QVERIFY2(QString(text).contains(part, Qt::CaseInsensitive), qPrintable(text))

/// Fails for NaN too.
#define KS_VERIFY_NEAR(actual, expected, tolerance)   \
  QVERIFY2(                                           \
      std::abs((actual) - (expected)) <= (tolerance), \
      qPrintable(QString("%1 is not %2").arg(double{actual}, 0, 'g', 12).arg(1.0 * (expected), 0, 'g', 12)))
