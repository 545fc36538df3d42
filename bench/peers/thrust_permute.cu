// thrust_permute gather|scatter N prints the median seconds of Thrust's own algorithm, in f32 over
// a random permutation in 32 bits.
#include <thrust/device_vector.h>
#include <thrust/gather.h>
#include <thrust/random.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/shuffle.h>

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const bool gathers = argv[1] == std::string("gather");
  const std::size_t n = std::stoull(argv[2]);
  thrust::device_vector<unsigned> indices(n);
  thrust::device_vector<float> from(n, 1.5F);
  thrust::device_vector<float> to(n);
  thrust::sequence(indices.begin(), indices.end());
  thrust::shuffle(indices.begin(), indices.end(), thrust::default_random_engine(1));
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> milliseconds(21);
  for (float& time : milliseconds) {
    cudaEventRecord(start);
    if (gathers) {
      thrust::gather(thrust::cuda::par_nosync, indices.begin(), indices.end(), from.begin(),
                     to.begin());
    } else {
      thrust::scatter(thrust::cuda::par_nosync, from.begin(), from.end(), indices.begin(),
                      to.begin());
    }
    cudaEventRecord(stop);
    if (cudaEventSynchronize(stop) != cudaSuccess) return 1;
    cudaEventElapsedTime(&time, start, stop);
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  std::cout << milliseconds[milliseconds.size() / 2] / 1e3 << '\n';
}
