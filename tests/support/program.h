#pragma once

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

#include "tests/support/fixtures.h"

#define KS_PROGRAM ks::test::programPath()

namespace ks::test {

struct Result {
  int status;
  QByteArray out;
  QString err;

  QJsonObject json() const { return QJsonDocument::fromJson(out).object(); }
};

/// Runs the real program, without a display.
inline Result kernelscope(const QStringList& arguments, const QString& folder = {}) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
#ifdef Q_OS_WIN  // which always has one
  environment.insert("QT_QPA_PLATFORM", "offscreen");
#endif
  QProcess process;
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(folder);
  process.start(KS_PROGRAM, arguments);
  const bool exited = process.waitForFinished(600'000) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

/// Of `kernelscope filter`. Throws Error if it fails.
inline QJsonObject filterJson(const QStringList& arguments) {
  const Result result = kernelscope(QStringList{"filter", "--json"} + arguments);
  if (result.status != 0) throw Error(result.err.toStdString());
  return result.json();
}

inline void checkCommonKeys(const QJsonObject& json) {
  QVERIFY(json["device"].isString() && json["method"].isString() && json["warnings"].isArray());
  QVERIFY(json["seconds"].toDouble() > 0);
  const QJsonObject kernel = json["kernels"].toArray().first().toObject();
  QVERIFY(kernel["name"].isString() && kernel["calls"].toInt() > 0 && kernel["total_ms"].toDouble() > 0);
}

}  // namespace ks::test
