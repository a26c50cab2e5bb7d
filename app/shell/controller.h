#pragma once

#include <QWidget>

#include "app/jobs/run_log.h"

namespace ks::app {

/// One workbench as the window sees it: it turns the controls into requests, and updates into pictures.
class Controller {
 public:
  Controller(const Controller&) = delete;
  Controller& operator=(const Controller&) = delete;
  virtual ~Controller() = default;

  virtual QWidget* page() const = 0;

  /// Offers the methods that `choice` can run. `devices` is null until the probe has answered.
  void setDevice(const DeviceChoice& choice, const DeviceList* devices);
  void setMethod(std::string name);
  const std::vector<MethodInfo>& offeredMethods() const { return offered_; }

  /// The chosen method if it is on offer, else the default.
  const MethodInfo& method() const;

  bool hasInput() const { return input_.has_value(); }

  /// A run of `input`, or without one of the current input, as the controls are set. Throws UsageError.
  Request request(const std::optional<Input>& input = {}) const;

  /// A run of `input` with `settings`.
  virtual Request requestWith(const Input& input, const Settings& settings) const = 0;

  /// A run has started, from here or from the command line: shows its input and its settings.
  void begin(const Input& input, const Settings& settings);
  void update(const Update& update);
  void finish(const Outcome& outcome);

  const RunLog& log() const { return log_; }

  std::vector<std::string> inputWarnings;

 protected:
  /// `automatic`, if there is one, is offered first on every device.
  explicit Controller(std::vector<MethodInfo> methods, std::optional<MethodInfo> automatic = {})
      : methods_(std::move(methods)), automatic_(automatic) {}

  const Input& input() const { return input_.value(); }
  const DeviceChoice& device() const { return device_; }

  virtual Values values() const { return {}; }
  virtual void showValues(const Values& /*values*/) {}
  virtual void showMethod() {}
  virtual void showInput() = 0;
  virtual void clearRun() = 0;
  virtual void showUpdate(const Update& update) = 0;
  virtual void showEnd() {}

 private:
  std::vector<MethodInfo> methods_;
  std::optional<MethodInfo> automatic_;
  std::vector<MethodInfo> offered_;
  DeviceChoice device_;
  std::string method_ = "auto";
  std::optional<Input> input_;
  RunLog log_;
};

}  // namespace ks::app
