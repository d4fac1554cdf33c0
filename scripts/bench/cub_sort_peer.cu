// The peer that sorts are measured against: cub::DeviceRadixSort on the keys and values of
// config/sort.toml, with the same checksums. Like ours, it leaves its input as it was.
//
//   nvcc -O3 -std=c++17 -arch=native cub_sort_peer.cu -o peer && ./peer SEED ELEMENTS...
//
// It prints one JSON object for each length, kind of keys, and choice of values.
#include <cinttypes>
#include <cstdint>
#include <cstdio>

#include <cub/device/device_radix_sort.cuh>
#include <cub/version.cuh>

#include "./device_peer.cuh"

__global__ void Fill(uint32_t* keys, uint32_t* values, uint32_t count, uint32_t seed, bool is_skewed) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const uint32_t first = Hash(seed, index), second = Hash(seed, first);
  keys[index] = is_skewed ? first & second & Hash(seed, second) : first;
  values[index] = index;
}

// It leaves the object open.
void Print(bool is_skewed, const char* values, int count, double seconds, const uint32_t* keys) {
  std::printf("{\"cub\": %d, \"keys\": \"%s\", \"values\": \"%s\", \"elements\": %d, \"median_ns\": %.0f, "
              "\"checksum\": \"%016" PRIx64 "\"",
              CUB_VERSION, is_skewed ? "skewed" : "uniform", values, count, seconds * 1e9, Checksum(keys, count));
}

void Measure(int count, uint32_t seed) {
  uint32_t *keys, *values, *sorted, *moved;
  for (uint32_t** buffer : {&keys, &values, &sorted, &moved}) Check(cudaMalloc(buffer, count * sizeof(uint32_t)));
  for (const bool is_skewed : {false, true}) {
    Fill<<<(count + 255) / 256, 256>>>(keys, values, count, seed, is_skewed);
    const double alone = Time([&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, count);
    });
    Print(is_skewed, "none", count, alone, sorted);
    std::printf("}\n");

    const double pairs = Time([&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted, values, moved, count);
    });
    Print(is_skewed, "u32", count, pairs, sorted);
    std::printf(", \"values_checksum\": \"%016" PRIx64 "\"}\n", Checksum(moved, count));
  }
  for (uint32_t* buffer : {keys, values, sorted, moved}) Check(cudaFree(buffer));
}

int main(int argc, char** argv) { return MeasureEachLength(argc, argv, Measure); }
