// The peer that the tuned scans are measured against: cub::WarpScan and cub::BlockScan on the
// work of config/peak.toml, with the same hash, layout, rounds and checksum.
//
//   nvcc -O3 -std=c++17 -arch=native cub_peer.cu -o cub_peer && ./cub_peer ELEMENTS LOOPS SEED
//
// It prints one JSON object for each scope, item count and algorithm.
#include <algorithm>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cub/block/block_scan.cuh>
#include <cub/version.cuh>
#include <cub/warp/warp_scan.cuh>

#include "./peer.cuh"

constexpr int kWarp = 32;
constexpr int kBlock = 256;
constexpr int kWarmups = 5;
constexpr int kSamples = 21;

struct Work {
  uint32_t elements;
  uint32_t loops;
  uint32_t seed;
  uint32_t* output;
};

// WarpScan takes one value for each lane. The usual way to give it more is to scan them in the
// lane first. With kTotalFirst it gets the order that the tuned HLSL uses.
template <int kItems, bool kTotalFirst>
struct WarpScan {
  __device__ static void Run(uint32_t (&items)[kItems]) {
    using Scan = cub::WarpScan<uint32_t>;
    __shared__ typename Scan::TempStorage storage[kBlock / kWarp];
    Scan scan(storage[threadIdx.x / kWarp]);
    if constexpr (kItems == 1) {
      scan.InclusiveSum(items[0], items[0]);
    } else {
      uint32_t total = 0, carry;
#pragma unroll
      for (int i = 0; i < kItems; ++i) {
        total += items[i];
        if (!kTotalFirst) items[i] = total;
      }
      scan.ExclusiveSum(total, carry);
#pragma unroll
      for (int i = 0; i < kItems; ++i) {
        items[i] += carry;
        if (kTotalFirst) carry = items[i];
      }
    }
  }
};

template <int kItems, cub::BlockScanAlgorithm kAlgorithm>
struct BlockScan {
  __device__ static void Run(uint32_t (&items)[kItems]) {
    using Scan = cub::BlockScan<uint32_t, kBlock, kAlgorithm>;
    __shared__ typename Scan::TempStorage storage;
    Scan(storage).InclusiveSum(items, items);
    __syncthreads();  // CUB requires this before its storage is used again.
  }
};

template <typename Scan, int kItems, int kUnroll>
__global__ void __launch_bounds__(kBlock) Rounds(Work work) {
  const uint32_t thread = blockIdx.x * kBlock + threadIdx.x;
  const uint32_t first = thread / kWarp * kWarp * kItems + thread % kWarp;
  uint32_t items[kItems];
#pragma unroll
  for (int i = 0; i < kItems; ++i) items[i] = Scramble((first + i * kWarp) * 0x9e3779b9u + work.seed);
#pragma unroll kUnroll
  for (uint32_t round = 0; round < work.loops; ++round) Scan::Run(items);
#pragma unroll
  for (int i = 0; i < kItems; ++i) work.output[first + i * kWarp] = items[i];
}

double MedianSeconds(void (*kernel)(Work), uint32_t blocks, const Work& work) {
  cudaEvent_t start, end;
  Check(cudaEventCreate(&start));
  Check(cudaEventCreate(&end));
  std::vector<float> times;
  for (int run = 0; run < kWarmups + kSamples; ++run) {
    Check(cudaEventRecord(start));
    kernel<<<blocks, kBlock>>>(work);
    Check(cudaGetLastError());
    Check(cudaEventRecord(end));
    Check(cudaEventSynchronize(end));
    float ms;
    Check(cudaEventElapsedTime(&ms, start, end));
    if (run >= kWarmups) times.push_back(ms);
  }
  Check(cudaEventDestroy(start));
  Check(cudaEventDestroy(end));
  std::sort(times.begin(), times.end());
  return times[kSamples / 2] / 1e3;
}

// CUB gets the better of two unroll depths.
template <typename Scan, int kItems>
void Measure(const char* scope, const char* algorithm, const Work& work) {
  for (auto kernel : {Rounds<Scan, kItems, 4>, Rounds<Scan, kItems, 8>}) {
    Check(cudaMemset(work.output, 0xde, work.elements * sizeof(uint32_t)));
    const double seconds = MedianSeconds(kernel, work.elements / (kBlock * kItems), work);
    std::printf("{\"cub\": %d, \"scope\": \"%s\", \"items\": %d, \"algorithm\": \"%s\", "
                "\"elements_per_second\": %.6e, \"checksum\": \"%016" PRIx64 "\"}\n",
                CUB_VERSION, scope, kItems, algorithm, 1.0 * work.elements * work.loops / seconds,
                Checksum(work.output, work.elements));
  }
}

template <int kItems>
void MeasureAll(const Work& work) {
  Measure<WarpScan<kItems, false>, kItems>("subgroup", "scan first", work);
  Measure<WarpScan<kItems, true>, kItems>("subgroup", "total first", work);
  Measure<BlockScan<kItems, cub::BLOCK_SCAN_WARP_SCANS>, kItems>("workgroup", "warp scans", work);
  Measure<BlockScan<kItems, cub::BLOCK_SCAN_RAKING>, kItems>("workgroup", "raking", work);
  Measure<BlockScan<kItems, cub::BLOCK_SCAN_RAKING_MEMOIZE>, kItems>("workgroup", "raking memoize", work);
}

int main(int argc, char** argv) {
  const auto number = [&](int index) { return static_cast<uint32_t>(std::strtoul(argv[index], nullptr, 10)); };
  if (argc != 4 || number(1) == 0 || number(1) % (kBlock * 32) != 0 || number(2) == 0) {
    std::fprintf(stderr, "usage: cub_peer ELEMENTS LOOPS SEED, with ELEMENTS a multiple of %d\n", kBlock * 32);
    return 2;
  }
  Work work{number(1), number(2), Scramble(number(3)), nullptr};
  Check(cudaMalloc(&work.output, work.elements * sizeof(uint32_t)));
  MeasureAll<1>(work);
  MeasureAll<4>(work);
  MeasureAll<8>(work);
  MeasureAll<16>(work);
  MeasureAll<32>(work);
  Check(cudaFree(work.output));
  return 0;
}
