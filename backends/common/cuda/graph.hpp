// Launches that are recorded once and then replayed, which spares the host's cost of each.
#pragma once

#include <functional>

#include "cuda/runtime.hpp"

namespace vbench {

class Graph {
 public:
  // Records what `enqueue` puts on the stream. None of it runs yet.
  Graph(cudaStream_t stream, const std::function<void()>& enqueue);

  void launch(cudaStream_t stream) const { VBENCH_CUDA(cudaGraphLaunch(graph_.get(), stream)); }

 private:
  std::unique_ptr<CUgraphExec_st, cudaError_t (*)(cudaGraphExec_t)> graph_{nullptr,
                                                                           cudaGraphExecDestroy};
};

}  // namespace vbench
