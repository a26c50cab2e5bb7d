#include "app/shell/controller.h"

#include <algorithm>

#include "app/shell/window_words.h"

namespace ks::app {

void Controller::setDevice(const DeviceChoice& choice, const DeviceList* devices) {
  device_ = choice;
  devices_ = devices;
  const bool hasCard = devices == nullptr || !devices->cards.empty();
  const bool cuda = hasCard && choice.kind != DeviceChoice::Kind::Cpu;
  const bool cpu = !cuda || choice.kind == DeviceChoice::Kind::Auto;
  offered_.clear();
  if (automatic_) offered_.push_back(*automatic_);
  for (const MethodInfo& method : methods_) {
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

Request Controller::request(const std::optional<Input>& input) const {
  return requestWith(input ? *input : this->input(),
                     {device_, method().name == method_ ? method_ : "auto", values()});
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
  inputWarnings.clear();
  note.clear();
}

void Controller::capture(BenchState& state) const {
  if (!hasInput()) return;
  try {
    state.request = request();
  } catch (const UsageError&) {  // a mistyped parameter must not cost the user all the rest
    state.request = requestWith(input(), {device_, std::string(method().name)});
  }
}

void Controller::beginErrand(const DeviceChoice& device) {
  errand_.emplace();
  setDevice(device, devices_);
}

void Controller::dropInput() {
  input_.reset();
  log_ = {};
  errand_.reset();
}

void Controller::update(const Update& update) {
  (errand_ ? *errand_ : log_).add(update);
  log_.learningCurve.clear();  // the page keeps a thinned one
  showUpdate(update);
}

void Controller::finish(const Outcome& outcome) {
  (errand_ ? *errand_ : log_).outcome = outcome;
  showEnd();
}

QString Controller::notes() const {
  QStringList lines;
  for (const std::vector<std::string>* warnings : {&inputWarnings, &log_.warnings, &latest().warnings}) {
    for (const std::string& warning : *warnings) lines.append(inWindowWords(warning));
  }
  if (!note.isEmpty()) lines.append(note);
  lines.removeDuplicates();
  return lines.join('\n');
}

}  // namespace ks::app
