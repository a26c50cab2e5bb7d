#pragma once

#include <any>
#include <memory>

#include "gpu/jobs/job.h"

namespace ks {

/// A request of any type for which there is a `makeJob`. One whose runs are kept names its input's member as
/// `kInput`, or has a `subject`; and it has `settings` or a `device`.
class Request {
 public:
  Request() = default;

  template <class Asked>
  requires requires(Asked asked, JobTools tools) { makeJob(asked, tools); }
  Request(Asked asked) : value_(std::move(asked)), access_(&kAccess<Asked>) {}

  /// Null if it is of another type.
  template <class Asked>
  const Asked* as() const {
    return std::any_cast<Asked>(&value_);
  }
  template <class Asked>
  Asked* as() {
    return std::any_cast<Asked>(&value_);
  }

  const std::type_info& type() const { return value_.type(); }
  explicit operator bool() const { return value_.has_value(); }

  std::unique_ptr<Job> job(JobTools tools) const { return access_->job(value_, std::move(tools)); }

  Input input() const { return access_ != nullptr ? access_->input(value_) : Input(); }
  void setInput(const Input& input) { access_->setInput(value_, input); }

  /// Of one that has only a device, the method and the values are the defaults.
  Settings settings() const { return access_->settings(value_); }
  void setDevice(const DeviceChoice& device) { access_->setDevice(value_, device); }

 private:
  struct Access {
    std::unique_ptr<Job> (*job)(const std::any&, JobTools);
    Input (*input)(const std::any&);
    void (*setInput)(std::any&, const Input&);
    Settings (*settings)(const std::any&);
    void (*setDevice)(std::any&, const DeviceChoice&);
  };

  template <class Value>
  static void assign(std::shared_ptr<const Value>& member, const Input& input) {
    member = input.as<Value>();
  }

  template <class Asked>
  struct AccessTo {
    static std::unique_ptr<Job> job(const std::any& value, JobTools tools) {
      return makeJob(std::any_cast<const Asked&>(value), std::move(tools));
    }

    static Input input([[maybe_unused]] const std::any& value) {
      if constexpr (requires { Asked::kInput; }) return std::any_cast<const Asked&>(value).*Asked::kInput;
      if constexpr (requires(Asked asked) { asked.subject; })
        return std::any_cast<const Asked&>(value).subject.input;
      return {};
    }

    static void setInput(std::any& value, [[maybe_unused]] const Input& input) {
      [[maybe_unused]] auto& asked = std::any_cast<Asked&>(value);
      if constexpr (requires { Asked::kInput; }) assign(asked.*Asked::kInput, input);
      if constexpr (requires { asked.subject; }) asked.subject.input = input;
    }

    static Settings settings(const std::any& value) {
      [[maybe_unused]] const auto& asked = std::any_cast<const Asked&>(value);
      if constexpr (requires { asked.settings; }) return asked.settings;
      if constexpr (requires { asked.device; }) return {asked.device};
      return {};
    }

    static void setDevice(std::any& value, [[maybe_unused]] const DeviceChoice& device) {
      [[maybe_unused]] auto& asked = std::any_cast<Asked&>(value);
      if constexpr (requires { asked.settings; }) asked.settings.device = device;
      if constexpr (requires { asked.device; }) asked.device = device;
    }
  };

  template <class Asked, class To = AccessTo<Asked>>
  static constexpr Access kAccess{To::job, To::input, To::setInput, To::settings, To::setDevice};

  std::any value_;
  const Access* access_ = nullptr;
};

}  // namespace ks
