#pragma once

#include <memory>
#include <typeinfo>

namespace ks {

/// An immutable value of any type, or nothing. Code that only passes inputs and results on holds them so, and
/// need not know the workbenches.
class Shared {
 public:
  Shared() = default;
  template <class Value>
  Shared(std::shared_ptr<Value> value) : value_(std::move(value)), type_(&typeid(Value)) {}
  Shared(std::shared_ptr<const void> value, const std::type_info& type)
      : value_(std::move(value)), type_(&type) {}

  /// Null if it is of another type.
  template <class Value>
  std::shared_ptr<const Value> as() const {
    return *type_ == typeid(Value) ? std::static_pointer_cast<const Value>(value_) : nullptr;
  }

  const std::type_info& type() const { return *type_; }  ///< also of a null pointer
  const std::shared_ptr<const void>& pointer() const { return value_; }
  explicit operator bool() const { return value_ != nullptr; }
  bool operator==(const Shared& other) const { return value_ == other.value_; }

 private:
  std::shared_ptr<const void> value_;
  const std::type_info* type_ = &typeid(void);
};

/// What a workbench works on, such as cities or a recording.
using Input = Shared;

template <class Value>
std::shared_ptr<const Value> share(Value value) {
  return std::make_shared<const Value>(std::move(value));
}

}  // namespace ks
