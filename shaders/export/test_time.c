{# The timing of a scan or a sort. It needs MakeTimedJob and RecordTimed. #}
static int ByValue(const void* a, const void* b) {
    return (*(const uint64_t*)a > *(const uint64_t*)b) - (*(const uint64_t*)a < *(const uint64_t*)b);
}

// The mean of the middle half. A short scan is timed in coarse steps, which a median would keep.
static double MiddleMean(uint64_t* values, uint32_t count) {
    qsort(values, count, sizeof *values, ByValue);
    double sum = 0;
    for (uint32_t i = count / 4; i < count - count / 4; ++i) sum += (double)values[i];
    return sum / (count - count / 4 * 2);
}

// The nanoseconds of one {{noun}} over new buffers, with its launch, in a submission of its own as the benchmark times it.
static uint64_t TimeInNewPlace(const Gpu* gpu) {
    Job job = MakeTimedJob(gpu);
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    VkQueryPool queries;
    CHECK(vkCreateQueryPool(gpu->device, &info, NULL, &queries));
    VkCommandBuffer commands[kSamples];
    for (uint32_t sample = 0; sample < kSamples; ++sample) {
        commands[sample] = Begin(gpu);
        vkCmdResetQueryPool(commands[sample], queries, 0, 2);
        Barrier(commands[sample]);
        timed_queries = queries;
        RecordTimed(&job, commands[sample]);
        vkCmdWriteTimestamp(commands[sample], VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 1);
        CHECK(vkEndCommandBuffer(commands[sample]));
    }

    // The earlier rounds bring the device's clock up.
    uint64_t stamps[2], ticks[kSamples];
    const uint64_t valid = UINT64_MAX >> (64 - gpu->timestamp_bits);
    const double period = gpu->properties.limits.timestampPeriod;
    double spent_ns = 0;
    for (uint32_t round = 0; round < 30 && spent_ns < 3e8; ++round) {
        for (uint32_t sample = 0; sample < kSamples; ++sample) {
            Submit(gpu, commands[sample]);
            CHECK(vkGetQueryPoolResults(gpu->device, queries, 0, 2, sizeof stamps, stamps, sizeof *stamps,
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
            ticks[sample] = (stamps[1] - stamps[0]) & valid;
            spent_ns += period * (double)ticks[sample];
        }
    }
    vkDestroyQueryPool(gpu->device, queries, NULL);
    {{name}}_destroy(&job.{{noun}});
    return (uint64_t)(period * MiddleMean(ticks, kSamples));
}

// The time of a buffer that fits the caches depends on where it lies, so it is timed in several places.
static void Time(const Gpu* gpu) {
    if (!gpu->timestamp_bits) GiveUp("the device has no timestamps");
    uint64_t ns[kPlaces];
    uint32_t places = 0;
    do {
        ns[places++] = TimeInNewPlace(gpu);
    } while (places < kPlaces && places * {{name}}_input_bytes(kExportedCount) < kUncachedBytes);
    printf("%u elements take %.2f microseconds\n", kExportedCount, MiddleMean(ns, places) / 1e3);
}
