// What the peers share with subgroup-bench: the input's hash, and the checksum.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void Check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(3);
  }
}

inline __host__ __device__ uint32_t Scramble(uint32_t key) {
  key = (key ^ (key >> 16)) * 0x85ebca6bu;
  key = (key ^ (key >> 13)) * 0xc2b2ae35u;
  return key ^ (key >> 16);
}

inline uint64_t Checksum(const uint32_t* output, uint32_t count) {
  std::vector<uint32_t> words(count);
  Check(cudaMemcpy(words.data(), output, words.size() * 4, cudaMemcpyDeviceToHost));
  uint64_t sum = 0;
  for (uint64_t index = 0; index < words.size(); ++index) sum += words[index] * (2 * index + 1);
  return sum;
}
