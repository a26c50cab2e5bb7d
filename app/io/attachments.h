#pragma once

#include <vector>

#include "gpu/runtime/shared.h"

namespace ks::app {

/// What goes with an input, such as a tour to compare with or a bank: at most one value of each type.
class Attachments {
 public:
  /// Null if there is none.
  template <class Value>
  std::shared_ptr<const Value> get() const {
    for (const Shared& value : values_) {
      if (value.type() == typeid(Value)) return value.as<Value>();
    }
    return nullptr;
  }

  /// A null pointer takes the value of its type away.
  void set(const Shared& value) {
    std::erase_if(values_, [&value](const Shared& old) { return old.type() == value.type(); });
    if (value) values_.push_back(value);
  }

  bool empty() const { return values_.empty(); }

 private:
  std::vector<Shared> values_;
};

}  // namespace ks::app
