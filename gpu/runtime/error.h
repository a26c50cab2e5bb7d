#pragma once

#include <stdexcept>
#include <stop_token>

namespace ks {

/// A failure whose message is written for the user. It fails one job; the next one can run.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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
