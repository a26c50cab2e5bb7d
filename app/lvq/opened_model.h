#pragma once

#include <memory>
#include <string>

#include "gpu/lvq/model.h"

namespace ks::app {

/// A model from a file, which the workbench shows in place of an input.
struct OpenedModel {
  std::string name;
  std::shared_ptr<const lvq::Model> model;
};

}  // namespace ks::app
