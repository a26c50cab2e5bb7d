#include "app/shell/controller.h"

#include <QJsonArray>
#include <algorithm>

#include "app/io/wording.h"
#include "ui/common/format.h"

namespace ks::app {

void Controller::setDevice(const DeviceChoice& choice, const DeviceList* devices) {
  device_ = choice;
  devices_ = devices;
  const bool hasCard = devices == nullptr || !devices->cards.empty();
  const bool cuda = hasCard && choice.kind != DeviceChoice::Kind::Cpu;
  const bool cpu = !cuda || choice.kind == DeviceChoice::Kind::Auto;
  offered_.clear();
  if (automatic_) offered_.push_back(*automatic_);
  for (const MethodInfo& method : workbench_->methods) {
    const bool known = std::any_of(offered_.begin(), offered_.end(),
                                   [&](const MethodInfo& other) { return other.name == method.name; });
    if (!known && (method.backend == Backend::Cuda ? cuda : cpu)) offered_.push_back(method);
  }
  showMethod();
}

void Controller::setMethod(std::string name) {
  method_ = std::move(name);
  showMethod();
}

const MethodInfo& Controller::method() const {
  const auto chosen = std::find_if(offered_.begin(), offered_.end(),
                                   [this](const MethodInfo& method) { return method.name == method_; });
  return chosen == offered_.end() ? offered_.front() : *chosen;
}

bool Controller::setView(std::string_view name) {
  const qsizetype index = workbench_->views.indexOf(ui::text(name));
  if (index >= 0) showView(static_cast<int>(index));
  return index >= 0;
}

Request Controller::request(const Input& input) const {
  return requestWith(input ? input : input_,
                     {device_, method().name == method_ ? method_ : "auto", values()});
}

Request Controller::requestAnyway(const Input& input,
                                  const std::function<void(const Error&)>& mistyped) const {
  try {
    return request(input);
  } catch (const UsageError& error) {
    if (mistyped) mistyped(error);
    return requestWith(input, {device_, std::string(method().name), choices()});
  }
}

void Controller::setInput(const Input& input) {
  if (std::exchange(input_, input) != input) showInput();
}

void Controller::begin(const Input& input, const Settings& settings) {
  log_ = {};
  errand_.reset();
  setDevice(settings.device, devices_);
  setInput(input);
  clearRun();
  setMethod(settings.method);
  showValues(settings.values);
}

bool Controller::setUp(const Input& input, const Settings& settings) {
  const bool fresh = !shows(input);
  if (fresh) forget();
  setInput(input);
  setMethod(settings.method);
  showValues(settings.values);
  return fresh;
}

void Controller::forget() {
  dropInput();
  reading = {};
  inputWarnings.clear();
  note.clear();
}

void Controller::capture(BenchState& state) const {
  if (hasInput()) state.request = requestAnyway(input_);
}

void Controller::beginErrand(const DeviceChoice& device) {
  errand_.emplace();
  setDevice(device, devices_);
}

void Controller::dropInput() {
  input_ = {};
  log_ = {};
  errand_.reset();
}

void Controller::update(const Update& update) {
  (errand_ ? *errand_ : log_).add(update);
  showUpdate(update);
}

void Controller::finish(const Outcome& outcome) {
  (errand_ ? *errand_ : log_).outcome = outcome;
  showEnd();
}

Message Controller::notes() const {
  Messages all = inputWarnings;
  addWarnings(all, log_.warnings);
  addWarnings(all, latest().warnings);
  QStringList lines;
  Remedies remedies;
  for (const Message& warning : all) {
    lines.append(inWindowWords(warning));
    remedies.insert(remedies.end(), warning.remedies.begin(), warning.remedies.end());
  }
  if (!note.isEmpty()) lines.append(note);
  lines.removeDuplicates();
  return {lines.join('\n').toStdString(), remedies};
}

void Controller::fail(const Message& why) {
  Q_EMIT failed(inWindowWords(why), files().buttonsFor(why.remedies));
}

bool Controller::attempt(const std::function<void()>& work) {
  fail({});
  try {
    work();
    return true;
  } catch (const Error& error) {
    fail(error.message());
    return false;
  }
}

void Controllers::protectEdits(const std::function<void()>& then) const {
  std::function<void()> next = then;
  for (const std::unique_ptr<Controller>& each : all_)
    next = [&files = each->files(), next] { files.protectEdits(next); };
  next();
}

std::vector<double> numbersIn(const QString& key, const QJsonValue& value, int count, bool mayBeEmpty) {
  constexpr double kLargest = 1e12;
  std::vector<double> numbers;
  for (const auto& item : value.toArray()) {
    if (item.isDouble() && std::abs(item.toDouble()) < kLargest) numbers.push_back(item.toDouble());
  }
  if (std::ssize(numbers) != count && !(mayBeEmpty && numbers.empty()))
    throw UsageError(QString("%1 takes %2 numbers").arg(key).arg(count).toStdString());
  return numbers;
}

}  // namespace ks::app
