// What the peers over whole buffers share: their timing and their arguments.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "./peer.cuh"

constexpr int kWarmups = 10;
constexpr int kSamples = 101;
// Long enough for the host to queue a sample behind it.
constexpr int64_t kHoldCycles = 500'000;
// Holds that bring the clocks up after the host has read an output back.
constexpr int kWakingHolds = 2'000;

inline __device__ uint32_t Hash(uint32_t seed, uint32_t index) { return Scramble(index * 0x9e3779b9u + seed); }

__global__ void Hold() {
  const int64_t start = clock64();
  while (clock64() - start < kHoldCycles) {
  }
}

// Each sample is queued while the GPU is held, so that the host's launch cost is no part of it.
template <typename Run>
double MedianSeconds(Run run) {
  cudaEvent_t start, end;
  Check(cudaEventCreate(&start));
  Check(cudaEventCreate(&end));
  for (int hold = 0; hold < kWakingHolds; ++hold) Hold<<<256, 256>>>();
  std::vector<float> times;
  for (int sample = 0; sample < kWarmups + kSamples; ++sample) {
    Hold<<<256, 256>>>();
    Check(cudaEventRecord(start));
    Check(run());
    Check(cudaEventRecord(end));
    Check(cudaEventSynchronize(end));
    float ms;
    Check(cudaEventElapsedTime(&ms, start, end));
    if (sample >= kWarmups) times.push_back(ms);
  }
  Check(cudaEventDestroy(start));
  Check(cudaEventDestroy(end));
  std::sort(times.begin(), times.end());
  return times[kSamples / 2] / 1e3;
}

// `call` takes CUB's scratch and its size, and with no scratch only sets the size.
template <typename Call>
double Time(Call call) {
  void* scratch = nullptr;
  size_t bytes = 0;
  Check(call(scratch, bytes));
  Check(cudaMalloc(&scratch, bytes));
  const double seconds = MedianSeconds([&] { return call(scratch, bytes); });
  Check(cudaFree(scratch));
  return seconds;
}

// The arguments are a seed and some lengths. Returns the exit status.
inline int MeasureEachLength(int argc, char** argv, void (*measure)(int count, uint32_t seed)) {
  std::vector<uint64_t> numbers;
  for (int index = 1; index < argc; ++index) numbers.push_back(std::strtoul(argv[index], nullptr, 10));
  const auto is_bad = [](uint64_t count) { return count == 0 || count > 1ul << 30; };
  if (numbers.size() < 2 || std::any_of(numbers.begin() + 1, numbers.end(), is_bad)) {
    std::fprintf(stderr, "usage: %s SEED ELEMENTS..., with ELEMENTS from 1 to 2^30\n", argv[0]);
    return 2;
  }
  for (size_t index = 1; index < numbers.size(); ++index) measure(numbers[index], Scramble(numbers[0]));
  return 0;
}
