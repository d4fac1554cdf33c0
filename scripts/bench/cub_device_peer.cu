// The peer that scans over whole buffers are measured against: cub::DeviceScan and cub::DeviceSelect
// on the input of config/device.toml, with the same checksum.
//
//   nvcc -O3 -std=c++17 -arch=native cub_device_peer.cu -o peer && ./peer SEED ELEMENTS...
//
// It prints one JSON object for each length and operator.
#include <cinttypes>
#include <cstdint>
#include <cstdio>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>

#include "./device_peer.cuh"

__global__ void Fill(uint32_t* input, uint32_t count, uint32_t seed) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) input[index] = Hash(seed, index);
}

struct IsOdd {
  __device__ bool operator()(uint32_t value) const { return value & 1; }
};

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

int main(int argc, char** argv) { return MeasureEachLength(argc, argv, Measure); }
