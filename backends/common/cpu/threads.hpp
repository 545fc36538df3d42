// The one place where the serial and the OpenMP builds of the engine differ.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#define VBENCH_OMP(directive) _Pragma(#directive)
#else
#define VBENCH_OMP(directive)
#endif

namespace vbench {

// Calls work(thread, threads) on each thread that the runtime grants.
template <class Work>
static void on_each_thread([[maybe_unused]] unsigned threads, const Work& work) {
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
  work(static_cast<unsigned>(omp_get_thread_num()), static_cast<unsigned>(omp_get_num_threads()));
#else
  work(0U, 1U);
#endif
}

}  // namespace vbench
