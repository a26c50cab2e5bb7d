#pragma once

namespace ks {

/// The threads that wait for a `parallelFor`. There are as many teams of them as loops have ever run at once.
int idleHelpers();

}  // namespace ks
