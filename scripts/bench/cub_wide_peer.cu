// The peer for segments, other types and operators, and totals: CUB on the inputs that versus_cub_wide.py has
// subgroup-bench take, with the same checksum.
//
//   nvcc -O3 -std=c++17 -arch=native cub_wide_peer.cu -o peer && ./peer SEED WORDS...
//
// Each input has so many 32-bit words. It prints one JSON object for each kind of work and way to do it.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <string>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>

#include "./device_peer.cuh"

constexpr uint32_t kHeadSalt = 0x5bd1e995;
constexpr uint32_t kMeanLengths[] = {4, 64, 4096, 1 << 20};

template <typename Element, typename Make>
__global__ void Fill(Element* elements, uint32_t count, Make make) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) elements[index] = make(index);
}

template <typename Element, typename Make>
Element* Filled(uint32_t* words, uint32_t count, Make make) {
  Element* elements = reinterpret_cast<Element*>(words);
  Fill<<<(count + 255) / 256, 256>>>(elements, count, make);
  return elements;
}

struct Hashed {
  uint32_t seed;
  __device__ uint32_t operator()(uint32_t index) const { return Hash(seed, index); }
};

struct Quarters {
  uint32_t seed;
  __device__ float At(uint32_t index, uint32_t component) const {
    return (static_cast<int>(Hash(seed + (component << 30), index) % 127) - 63) * 0.25f;
  }
  __device__ float4 operator()(uint32_t index) const {
    return {At(index, 0), At(index, 1), At(index, 2), At(index, 3)};
  }
};

struct Maps {
  uint32_t seed;
  __device__ uint2 operator()(uint32_t index) const { return {Hash(seed, index) | 1, Hash(seed, index) * 0x9e3779b9u}; }
};

struct IsHead {
  uint32_t seed, mean;
  __device__ uint32_t operator()(uint32_t index) const {
    return index == 0 || Hash(seed ^ kHeadSalt, index) <= UINT32_MAX / mean;
  }
};

struct HeadBits {
  IsHead is_head;
  __device__ uint32_t operator()(uint32_t word) const {
    uint32_t bits = 0;
    for (uint32_t bit = 0; bit < 32; ++bit) bits |= is_head(32 * word + bit) << bit;
    return bits;
  }
};

struct AddVectors {
  __device__ float4 operator()(float4 a, float4 b) const { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
};

struct Compose {
  __device__ uint2 operator()(uint2 a, uint2 b) const { return {a.x * b.x, a.y * b.x + b.y}; }
};

// CUB has no scan that takes head bits, but any scan takes a value and its head as a pair.
struct WithHead {
  const uint32_t *values, *bits;
  __host__ __device__ uint2 operator()(uint32_t index) const {
    return {values[index], bits[index / 32] >> index % 32 & 1};
  }
};

struct AddUnlessHead {
  __device__ uint2 operator()(uint2 a, uint2 b) const { return {b.y ? b.x : a.x + b.x, a.y | b.y}; }
};

struct WithoutHead {
  __host__ __device__ uint32_t operator()(uint2 pair) const { return pair.x; }
};

// It prints what `call` leaves in so many words of the output.
template <typename Call>
void Report(const std::string& work, const char* way, const uint32_t* output, uint32_t words, Call call) {
  const double seconds = Time(call);
  std::printf("{\"cub\": %d, \"work\": \"%s\", \"way\": \"%s\", \"median_ns\": %.0f, "
              "\"checksum\": \"%016" PRIx64 "\"}\n",
              CUB_VERSION, work.c_str(), way, seconds * 1e9, Checksum(output, words));
}

void MeasureSegments(const uint32_t* input, uint32_t* output, uint32_t* keys, int count, IsHead is_head) {
  const std::string work = "segments of " + std::to_string(is_head.mean);
  Filled<uint32_t>(output, count, is_head);
  Time([&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, output, keys, count);
  });
  Report(work, "InclusiveSumByKey", output, count, [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, input, output, count);
  });

  const WithHead with_head = {input, Filled<uint32_t>(keys, (count + 31) / 32, HeadBits{is_head})};
  const auto pairs = thrust::make_transform_iterator(thrust::make_counting_iterator(0u), with_head);
  const auto sums = thrust::make_transform_output_iterator(output, WithoutHead());
  Report(work, "InclusiveScan of pairs", output, count, [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, pairs, sums, AddUnlessHead(), count);
  });
}

template <typename Element, typename Make, typename Combine>
void MeasureScan(const char* work, uint32_t* input, uint32_t* output, int words, Make make, Combine combine) {
  const int count = static_cast<int64_t>(words) * 4 / sizeof(Element);
  const Element* elements = Filled<Element>(input, count, make);
  Report(work, "InclusiveScan", output, words, [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, elements, reinterpret_cast<Element*>(output), combine, count);
  });
}

void Measure(int words, uint32_t seed) {
  uint32_t *input, *output, *keys;
  for (uint32_t** buffer : {&input, &output, &keys}) Check(cudaMalloc(buffer, words * sizeof(uint32_t)));

  Filled<uint32_t>(input, words, Hashed{seed});
  for (const uint32_t mean : kMeanLengths) MeasureSegments(input, output, keys, words, {seed, mean});
  Report("total", "DeviceReduce::Sum", output, 1,
         [&](void* scratch, size_t& bytes) { return cub::DeviceReduce::Sum(scratch, bytes, input, output, words); });
  MeasureScan<float4>("f32x4", input, output, words, Quarters{seed}, AddVectors());
  MeasureScan<uint2>("affine", input, output, words, Maps{seed}, Compose());
  MeasureScan<uint16_t>("u16", input, output, words, Hashed{seed}, cuda::std::plus<>());

  for (uint32_t* buffer : {input, output, keys}) Check(cudaFree(buffer));
}

int main(int argc, char** argv) { return MeasureEachLength(argc, argv, Measure); }
