// The peer that scans over whole buffers are measured against: cub::DeviceScan and cub::DeviceSelect
// on the input of config/device.toml, with the same checksum.
//
//   nvcc -O3 -std=c++17 -arch=native cub_device_peer.cu -o peer && ./peer SEED ELEMENTS...
//
// It prints one JSON object for each length and operator.
#include <algorithm>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>

#include "./peer.cuh"

constexpr int kWarmups = 10;
constexpr int kSamples = 101;
// Long enough for the host to queue a sample behind it.
constexpr int64_t kHoldCycles = 500'000;
// Holds that bring the clocks up after the host has read an output back.
constexpr int kWakingHolds = 2'000;

__global__ void Fill(uint32_t* input, uint32_t count, uint32_t seed) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) input[index] = Scramble(index * 0x9e3779b9u + seed);
}

__global__ void Hold() {
  const int64_t start = clock64();
  while (clock64() - start < kHoldCycles) {
  }
}

struct IsOdd {
  __device__ bool operator()(uint32_t value) const { return value & 1; }
};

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

void Print(const char* op, int count, double seconds, const uint32_t* output, uint32_t length) {
  std::printf("{\"cub\": %d, \"op\": \"%s\", \"elements\": %d, \"length\": %u, \"median_ns\": %.0f, "
              "\"checksum\": \"%016" PRIx64 "\"}\n",
              CUB_VERSION, op, count, length, seconds * 1e9, Checksum(output, length));
}

void Measure(int count, uint32_t seed) {
  uint32_t *input, *output, *kept_on_device;
  Check(cudaMalloc(&input, count * sizeof(uint32_t)));
  Check(cudaMalloc(&output, count * sizeof(uint32_t)));
  Check(cudaMalloc(&kept_on_device, sizeof(uint32_t)));
  Fill<<<(count + 255) / 256, 256>>>(input, count, seed);

  const double sum = Time([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, count);
  });
  Print("plus", count, sum, output, count);

  const double select = Time([&](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, input, output, kept_on_device, count, IsOdd());
  });
  uint32_t kept;
  Check(cudaMemcpy(&kept, kept_on_device, sizeof kept, cudaMemcpyDeviceToHost));
  Print("compact", count, select, output, kept);

  for (uint32_t* buffer : {input, output, kept_on_device}) Check(cudaFree(buffer));
}

int main(int argc, char** argv) {
  std::vector<uint64_t> numbers;
  for (int index = 1; index < argc; ++index) numbers.push_back(std::strtoul(argv[index], nullptr, 10));
  const auto is_bad = [](uint64_t count) { return count == 0 || count > 1ul << 30; };
  if (numbers.size() < 2 || std::any_of(numbers.begin() + 1, numbers.end(), is_bad)) {
    std::fprintf(stderr, "usage: cub_device_peer SEED ELEMENTS..., with ELEMENTS from 1 to 2^30\n");
    return 2;
  }
  for (size_t index = 1; index < numbers.size(); ++index) Measure(numbers[index], Scramble(numbers[0]));
  return 0;
}
