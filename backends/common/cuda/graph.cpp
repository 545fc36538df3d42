#include "cuda/graph.hpp"

namespace vbench {

Graph::Graph(cudaStream_t stream, const std::function<void()>& enqueue) {
  cudaGraph_t recorded = nullptr;
  VBENCH_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  enqueue();
  VBENCH_CUDA(cudaStreamEndCapture(stream, &recorded));
  const std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)> owner(recorded, cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  VBENCH_CUDA(cudaGraphInstantiate(&executable, recorded, 0));
  graph_.reset(executable);
  VBENCH_CUDA(cudaGraphUpload(executable, stream));  // or its first launch would do that
}

}  // namespace vbench
