#include "tests/support/fixtures.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <numeric>

#include "app/filter/formats/audio_writer.h"
#include "app/filter/workbench.h"
#include "app/io/wording.h"
#include "app/session/input_reader.h"
#include "app/tour/options.h"
#include "app/tour/workbench.h"
#include "app/workbench.h"
#include "gpu/runtime/probe.h"
#include "gpu/runtime/random.h"

namespace ks::test {
namespace {

Input read(const QString& path, const app::Workbench* workbench, std::vector<std::string>* warnings) {
  app::Reading reading{path};
  Input input = workbench->reader.read({.path = path}, reading);
  if (warnings != nullptr) *warnings = app::inTerminalWords(reading.warnings);
  return input;
}

}  // namespace

const DeviceList& devices() {
  static const DeviceList kDevices = probeDevices();
  return kDevices;
}

Rig::Rig(Backend backend) : context(backend == Backend::Cpu ? probeCpu() : devices().cards.at(0), ledger) {}

void addMethodRows(std::span<const MethodInfo> methods) {
  QTest::addColumn<int>("row");
  for (int row = 0; const MethodInfo& method : methods) {
    QTest::addRow("%s/%s", method.backend == Backend::Cpu ? "cpu" : "cuda", std::string(method.name).c_str())
        << row++;
  }
}

const char* programPath() {
  return KS_PROGRAM_PATH;
}

QString casePath(const QString& relative) {
  return KS_CASES "/" + relative;
}

void addCaseRows(const QString& folder) {
  QTest::addColumn<QString>("path");
  QTest::addColumn<QJsonObject>("expected");
  const QJsonObject cases = QJsonDocument::fromJson(readFile(casePath(folder + "/expected.json"))).object();
  QVERIFY(!cases.isEmpty());
  for (const QString& name : cases.keys())
    QTest::newRow(qPrintable(name)) << casePath(folder + "/" + name) << cases[name].toObject();
}

QString publicPath(const QString& relative) {
  const QString root = qEnvironmentVariable("KERNELSCOPE_DATA");
  return !root.isEmpty() && QFileInfo::exists(root + "/" + relative) ? root + "/" + relative : QString();
}

QString writeFile(const QTemporaryDir& folder, const QString& name, const QByteArray& content) {
  app::OutputFile file(folder.filePath(name));
  file.write(content);
  file.commit();
  return folder.filePath(name);
}

QByteArray readFile(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString writeWav(const QTemporaryDir& folder, const QString& name, const filter::Signal& signal) {
  std::vector<float> interleaved;
  for (std::int64_t frame = 0; frame < signal.frames(); ++frame) {
    for (const auto& channel : signal.channels) interleaved.push_back(channel[frame]);
  }
  app::AudioWriter writer(folder.filePath(name), {},
                          {signal.sampleRate, signal.channelCount(), signal.frames()});
  writer.write(interleaved);
  writer.commit();
  return folder.filePath(name);
}

std::shared_ptr<const tour::Problem> readCities(const QString& path, std::vector<std::string>* warnings) {
  return read(path, app::tourWorkbench(), warnings).as<tour::Problem>();
}

std::shared_ptr<const filter::Signal> readSound(const QString& path, std::vector<std::string>* warnings) {
  return read(path, app::filterWorkbench(), warnings).as<filter::Signal>();
}

decltype(app::LoadRequest::options) citiesOption(int cities) {
  app::LoadRequest request;
  request.set(app::kCitiesOption, std::to_string(cities));
  return request.options;
}

filter::Signal noise(int sampleRate, int channels, std::int64_t frames) {
  filter::Signal signal{"noise", sampleRate, std::vector(channels, std::vector<float>(frames))};
  Random random(frames);
  for (auto& channel : signal.channels) {
    for (float& sample : channel) sample = static_cast<float>(2 * random.uniform() - 1);
  }
  return signal;
}

bool isPermutation(std::span<const int> order, int size) {
  std::vector<int> sorted(order.begin(), order.end());
  std::sort(sorted.begin(), sorted.end());
  std::vector<int> all(size);
  std::iota(all.begin(), all.end(), 0);
  return sorted == all;
}

QString errorOf(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Error& error) {
    return QString::fromStdString(app::inTerminalWords(error.message()));
  }
}

}  // namespace ks::test
