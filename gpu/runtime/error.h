#pragma once

#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace ks {

/// A way past an error or a warning: one setting to change. The terminal words it as a flag, and the window
/// as a button.
struct Remedy {
  std::string action;   ///< such as "leave it out"
  std::string setting;  ///< the name of a parameter or of an input's option
  std::string value;    ///< empty for a switch, or if it is the user's to choose

  bool operator==(const Remedy&) const = default;
};

using Remedies = std::vector<Remedy>;

/// Words for the user, which name no flag and no menu.
struct Message {
  std::string text;
  Remedies remedies;
};

using Messages = std::vector<Message>;

/// A failure whose message is written for the user. It fails one job; the next one can run.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, Remedies remedies = {})
      : std::runtime_error(cause), remedies_(std::make_shared<const Remedies>(std::move(remedies))) {}

  Message message() const { return {what(), *remedies_}; }

 private:
  std::shared_ptr<const Remedies> remedies_;  ///< shared, since copying an exception must not throw
};

/// Settings that are out of range or contradict each other.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A run has gone astray, so that its last result is worth nothing either.
class Diverged : public Error {
 public:
  using Error::Error;
};

/// The card is out of memory or has failed, so the same job may well run on the CPU.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A CUDA failure after which this process cannot use CUDA again.
class DeviceLost : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Unwinds long work that was asked to stop.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

inline void throwIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace ks
