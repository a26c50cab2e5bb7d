#pragma once

#include <cstdint>

namespace ks {

/// The number of threads that `parallelFor` uses: every core, unless OMP_NUM_THREADS says otherwise.
int threadCount();

namespace detail {
/// For a value of OMP_NUM_THREADS, or null: the first number of its list, or every core if it is no such
/// list.
int threadsFor(const char* setting);

void parallelFor(std::int64_t count, const void* body, void (*call)(const void*, std::int64_t, int));
}  // namespace detail

/// Calls `body(index, thread)` for each index in [0, count). `thread` is below `threadCount()`, for picking
/// scratch space. If a call throws, the indices not yet started are skipped and the exception is rethrown
/// here.
template <class Body>
void parallelFor(std::int64_t count, const Body& body) {
  detail::parallelFor(count, &body, [](const void* erased, std::int64_t index, int thread) {
    (*static_cast<const Body*>(erased))(index, thread);
  });
}

}  // namespace ks
