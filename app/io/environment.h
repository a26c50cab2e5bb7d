#pragma once

namespace ks::app {

/// Lets a program that was built in a conda environment use its converters and time zones where the system
/// has none, without being activated. KERNELSCOPE_ENVIRONMENT names another `folder`, or none if it is empty.
/// Call it before any thread starts.
void fallBackOnEnvironment(const char* folder);

}  // namespace ks::app
