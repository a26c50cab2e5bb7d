#include "gpu/runtime/parallel.h"

#include <omp.h>

#include <atomic>
#include <exception>

namespace ks {

int threadCount() {
  return omp_get_max_threads();
}

void detail::parallelFor(std::int64_t count, const void* body, void (*call)(const void*, std::int64_t, int)) {
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::int64_t index = 0; index < count; ++index) {
    if (failed) continue;
    try {
      call(body, index, omp_get_thread_num());
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ks
