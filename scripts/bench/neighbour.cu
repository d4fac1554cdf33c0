// Another program on the GPU: it keeps the whole device busy for BUSY microseconds in every PERIOD,
// until it is ended or SECONDS have passed. It prints a line once it has started.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <thread>

__global__ void spin(int64_t cycles) {
    const int64_t end = clock64() + cycles;
    while (clock64() < end) {}
}

int main(int count, char** words) {
    if (count != 4) return std::fputs("the arguments are BUSY, PERIOD and SECONDS\n", stderr), 2;
    int kilohertz = 0, multiprocessors = 0;
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    const int64_t cycles = std::atoll(words[1]) * kilohertz / 1000;
    const std::chrono::microseconds period(std::atoll(words[2]));
    if (cudaFree(nullptr) != cudaSuccess) return std::fputs("no CUDA device\n", stderr), 1;
    std::puts("started");
    std::fflush(stdout);

    auto turn = std::chrono::steady_clock::now();
    for (const auto end = turn + std::chrono::seconds(std::atoll(words[3])); turn < end; turn += period) {
        std::this_thread::sleep_until(turn);
        spin<<<2 * multiprocessors, 256>>>(cycles);
        if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    }
}
