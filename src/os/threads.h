// Runs work in parallel, or on a stack that is deep enough for a compiler.
#pragma once

#include <cstddef>
#include <functional>

namespace glyphcc {

/// The number of cores that this process may use.
unsigned core_count();

/// Calls `work(index)` for each index below `count`, in order of starting, on at most `threads`
/// threads of which the caller's is one.
void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work);

/// NVRTC needs about 3 KiB for each level of brackets. Pages that are not touched cost nothing.
constexpr unsigned large_stack_size = 128U << 20;

/// Runs `work` on a thread whose stack holds a compiler's deepest recursion, and waits for it.
void on_large_stack(const std::function<void()>& work);

}  // namespace glyphcc
