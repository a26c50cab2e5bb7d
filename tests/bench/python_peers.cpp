#include "tests/bench/python_peers.h"

#include <fmt/format.h>

#include <QProcess>
#include <cstring>

#include "gpu/runtime/error.h"

namespace ks::bench {
namespace {

QByteArray contentOf(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) throw Error(path.toStdString() + " cannot be read");
  return file.readAll();
}

}  // namespace

std::vector<PeerRun> runPythonPeers(const std::string& python, const QString& script,
                                    const QTemporaryDir& folder, const QStringList& arguments) {
  QProcess process;
  process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
  process.start(QString::fromStdString(python),
                QStringList{"-c", QString::fromUtf8(contentOf(":/" + script)), folder.path()} + arguments);
  if (!process.waitForFinished(-1) || process.exitCode() != 0)
    fmt::print("{} could not run every peer.\n", python);

  std::vector<PeerRun> runs;
  for (const QString& line :
       QString::fromUtf8(process.readAllStandardOutput()).split('\n', Qt::SkipEmptyParts)) {
    const QStringList fields = line.split('\t');
    if (fields.size() < 3) continue;
    std::vector<double> times;
    for (const QString& field : fields.mid(2)) times.push_back(field.toDouble());
    const QByteArray bytes = contentOf(folder.filePath(fields[0]));
    std::vector<float> output(bytes.size() / sizeof(float));
    std::memcpy(output.data(), bytes.constData(), output.size() * sizeof(float));
    runs.push_back({fields[1].toStdString(), Spread::of(times), std::move(output)});
  }
  return runs;
}

}  // namespace ks::bench
