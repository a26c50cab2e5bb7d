#pragma once

#include <string>
#include <vector>

#include "gpu/runtime/error.h"

namespace ks::app {

/// The top of a table as it was read, for a user to check. It is left among a reading's attachments.
struct TablePreview {
  std::vector<std::string> titles;             ///< one for each column; blank where the table has none
  std::vector<std::vector<std::string>> rows;  ///< the first few, each as long as `titles`
  std::vector<std::string>
      roles;              ///< of each column, in its reader's words; empty for the first that it lists
  std::string doubt;      ///< why the user should be asked; empty if there is no need
  Remedies alternatives;  ///< other readings, which are too unlikely to ask about
  bool delimited = true;  ///< or else the format leaves only the roles to choose
};

}  // namespace ks::app
