#pragma once

#include "app/storage/fields.h"
#include "gpu/warps/result.h"

namespace ks::app {

void storeKernel(Fields& f, warps::Kernel& kernel);
void storeKernelResult(Fields& f, warps::Result& result);

}  // namespace ks::app
