// Checks {{name}}_host.h against the CPU, on the device at hand. It exits 0 if all is right, 1 if not, and 2 if it
// can't run.
//
//   cc {{name}}_test.c -lvulkan && ./a.out [--time] [DEVICE]
//
// Its commands are recorded once, and submitted again and again with another count in a buffer. With --time, it then
// times the scan at the length that it was exported for. DEVICE is an index; the default is the first discrete GPU, or
// else the first device.
//
{{credit}}{% include "test_vulkan.c" %}

{% include "scan_test_values.c" %}

enum { kSubmissions = 40, kOutputBytes = {{output_bytes}} };
{% if heads == "offsets" %}
enum { kSegments = 3000 };
{% elif heads == "rows" %}
enum { kRowLength = 777 };
{% endif %}

// A scan and its buffers, with the host's copy of each.
typedef struct {
    {{name}}_scan scan;
    Buffer input, output, count, kept, heads;
    Buffer host_input, host_output, host_count, host_kept, host_heads;
} Job;

static Job MakeJob(const Gpu* gpu, uint32_t capacity) {
    Job job;
    job.input = MakeBuffer(gpu, {{name}}_input_bytes(capacity), 0);
    job.host_input = MakeBuffer(gpu, {{name}}_input_bytes(capacity), 1);
    const VkDeviceSize room = (VkDeviceSize)capacity + {{ "kSegments + " if heads == "offsets" }}kGuard;
    job.output = MakeBuffer(gpu, room * kOutputBytes, 0);
    job.host_output = MakeBuffer(gpu, room * kOutputBytes, 1);
    job.heads = MakeBuffer(gpu, {{ "room * " if heads }}sizeof(uint32_t), 0);
    job.host_heads = MakeBuffer(gpu, job.heads.range.range, 1);
    job.count = MakeBuffer(gpu, sizeof(uint32_t), 0);
    job.host_count = MakeBuffer(gpu, sizeof(uint32_t), 1);
    job.kept = MakeBuffer(gpu, sizeof(uint32_t), 0);
    job.host_kept = MakeBuffer(gpu, sizeof(uint32_t), 1);
    const {{name}}_create_info info = {
        .physical_device = gpu->physical,
        .device = gpu->device,
        .has_size_control = gpu->has_size_control,
        .capacity = capacity,
{% if not in_place %}
        .input = job.input.range,
{% endif %}
        .output = job.output.range,
        .state = MakeBuffer(gpu, {{name}}_state_bytes(capacity), 0).range,
{% if op == "compact" %}
        .kept = job.kept.range,
{% elif counts_output %}
        .segment_count = job.kept.range,
{% endif %}
{% if heads == "rows" %}
        .row_length = kRowLength,
{% elif heads %}
        .{{ "heads" if heads == "bits" else heads }} = job.heads.range,
{% endif %}
{% if heads == "offsets" %}
        .segments = kSegments,
{% endif %}
        .counts = job.count.range,
    };
    CHECK({{name}}_create(&info, &job.scan));
    VkCommandBuffer commands = Begin(gpu);
    {{name}}_record_reset(&job.scan, commands);
    CHECK(vkEndCommandBuffer(commands));
    Submit(gpu, commands);
    return job;
}

// The copies stand for an earlier pass. `pushed` is the count, or NULL for the one in the buffer.
static VkCommandBuffer Record(const Gpu* gpu, const Job* job, const uint32_t* pushed) {
    VkCommandBuffer commands = Begin(gpu);
    Barrier(commands);
    Copy(commands, job->host_input, job->input);
    Copy(commands, job->host_output, job->output);
    Copy(commands, job->host_count, job->count);
    Copy(commands, job->host_kept, job->kept);
    Copy(commands, job->host_heads, job->heads);
    Barrier(commands);
    if (pushed) {
        {{name}}_record(&job->scan, commands, *pushed);
    } else {
        CHECK({{name}}_record_counted(&job->scan, commands, 0));
    }
    Barrier(commands);
    Copy(commands, job->output, job->host_output);
    Copy(commands, job->kept, job->host_kept);
    Barrier(commands);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

{% if op == "compact" %}
// Writes the right output, and returns its length. The shader keeps the elements whose lowest bit is set.
static uint32_t Expect(const Job* job, uint32_t count, void* output) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const Element element = Load(job->host_input.mapped, i);
        uint32_t bits;
        memcpy(&bits, &element, sizeof bits);
{% if indices %}
        if (bits & 1) ((uint32_t*)output)[kept++] = i;
{% else %}
        if (bits & 1) Store(output, kept++, element);
{% endif %}
    }
    return kept;
}
{% else %}
// Where the segment ends that has this number, and starts at `start`.
static uint32_t EndOfSegment(const Job* job, uint32_t segment, uint32_t start, uint32_t count) {
    const uint32_t* heads = job->host_heads.mapped;
    (void)heads, (void)segment, (void)start;
{% if heads == "offsets" %}
    return segment + 1 < kSegments && heads[segment + 1] < count ? heads[segment + 1] : count;
{% elif heads == "rows" %}
    return count - start > kRowLength ? start + kRowLength : count;
{% elif heads %}
    uint32_t end = start + 1;
    while (end < count && {{ "!(heads[end / 32] >> end % 32 & 1)" if heads == "bits" else "heads[end] == heads[start]" }}) ++end;
    return end;
{% else %}
    return count;
{% endif %}
}

// Writes the right output, and returns its length.
static uint32_t Expect(const Job* job, uint32_t count, void* output) {
    uint32_t segment = 0;
    for (uint32_t start = 0; {{ "segment < kSegments" if heads == "offsets" else "start < count" if heads else "segment < 1" }}; ++segment) {
        const uint32_t end = EndOfSegment(job, segment, start, count);
        Element total = Identity();
        for (uint32_t i = start; i < end; ++i) {
{% if scan == "exclusive" %}
            Store(output, i, total);
{% endif %}
            total = Combine(total, Load(job->host_input.mapped, i));
{% if scan == "inclusive" %}
            Store(output, i, total);
{% endif %}
        }
{% if scan == "reduce" %}
        for (uint32_t i = start; i < end; ++i) Store(output, i, total);
{% elif scan == "total" %}
        Store(output, segment, total);
{% endif %}
        start = end;
    }
    return {{ "segment" if scan == "total" else "count" }};
}
{% endif %}

{% if heads and heads != "rows" %}
// Segments of another mean length each time.
static void MakeHeads(uint32_t* heads, uint32_t count) {
{% if heads == "offsets" %}
    // Some are empty, and the last may start past the end or long before it.
    const uint32_t most = 1 + count / (kSegments >> Random() % 3 * 4) * (Random() % 4);
    heads[0] = 0;
    for (uint32_t i = 1; i < kSegments; ++i) heads[i] = heads[i - 1] + (Random() % 4 ? Random() % (most + 1) : 0);
{% else %}
    const uint32_t mean = 1u << Random() % 18;
{% if heads == "bits" %}
    memset(heads, 0, {{name}}_heads_bytes(count));
    for (uint32_t i = 0; i < count; ++i) heads[i / 32] |= (uint32_t)(Random() % mean == 0) << i % 32;
{% else %}
    for (uint32_t i = 0; i < count; ++i) heads[i] = i > 0 && Random() % mean ? heads[i - 1] : Random() % 5;
{% endif %}
{% endif %}
}

{% endif %}
// Ends the program unless this element of the output is right. The sign of a zero doesn't count.
static void CheckElement(const void* output, const void* expected, uint32_t index, uint32_t count, uint32_t length) {
    const size_t start = (size_t)index * kOutputBytes;
    if (!memcmp((const char*)output + start, (const char*)expected + start, kOutputBytes)) return;
    for (int c = 0; c < kComponents; ++c) {
{% if indices %}
        const uint32_t actual = ((const uint32_t*)output)[index], right = ((const uint32_t*)expected)[index];
{% else %}
        const Scalar actual = Load(output, index).at[c], right = Load(expected, index).at[c];
{% endif %}
        if (actual == right) continue;
        printf("WRONG: with a count of %u, element %u%s is %.17g, and should be %.17g\n", count, index,
               index < length ? "" : ", which is past the end,", (double)actual, (double)right);
        exit(kWrong);
    }
}

// Submits the commands over a new input, and ends the program unless every element is right.
static void CheckScan(const Gpu* gpu, const Job* job, VkCommandBuffer commands, uint32_t asked) {
    const uint32_t capacity = job->scan.capacity;
    const uint32_t count = asked < capacity ? asked : capacity;
    const size_t bytes = (size_t)job->output.range.range;
    void* output = job->host_output.mapped;
    void* expected = malloc(bytes);
    if (!expected) GiveUp("there is not enough memory");
    for (uint32_t i = 0; i < count; ++i) Store(job->host_input.mapped, i, MakeElement(i, count));
{% if heads and heads != "rows" %}
    MakeHeads(job->host_heads.mapped, count);
{% endif %}
    memset(output, kUntouchedByte, bytes);
    memset(expected, kUntouchedByte, bytes);
    memset(job->host_kept.mapped, kUntouchedByte, sizeof(uint32_t));
    memcpy(job->host_count.mapped, &asked, sizeof asked);
{% if in_place %}
    memcpy(output, job->host_input.mapped, (size_t)count * kOutputBytes);
{% endif %}
    const uint32_t length = Expect(job, count, expected);
    Submit(gpu, commands);

{% if counts_output %}
    const uint32_t kept = *(uint32_t*)job->host_kept.mapped;
    if (kept != length) {
{% if op == "compact" %}
        printf("WRONG: it keeps %u of %u elements, and should keep %u\n", kept, count, length);
{% else %}
        printf("WRONG: it finds %u segments in %u elements, and should find %u\n", kept, count, length);
{% endif %}
        exit(kWrong);
    }
{% endif %}
    for (uint32_t i = 0; i < bytes / kOutputBytes; ++i) CheckElement(output, expected, i, count, length);
    free(expected);
}

static Job MakeTimedJob(const Gpu* gpu) {
    Job job = MakeJob(gpu, kExportedCount);
    CheckScan(gpu, &job, Record(gpu, &job, &kExportedCount), kExportedCount);
    return job;
}

static void RecordTimed(const Job* job, VkCommandBuffer commands) { {{name}}_record(&job->scan, commands, kExportedCount); }

{% include "test_time.c" %}

int main(int argc, char** argv) {
    const int times = argc > 1 && !strcmp(argv[1], "--time");
    if (argc > 2 + times) GiveUp("the arguments are --time and a device's index");
    const Gpu gpu = OpenDevice(ChooseDevice(argc > 1 + times ? argv[1 + times] : NULL));
    const uint32_t tile = {{name}}_TILE_SIZE;
    const uint32_t capacity = (gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? kCpuTiles : kGpuTiles) * tile + 5;
    Job job = MakeJob(&gpu, capacity);

    // Long and short in turn, and one that the capacity cuts short; then any.
    const uint32_t counts[] = {0, capacity, 1, tile, 0, 0, tile + 1, capacity + 1000, tile - 1, 32 * tile};
    VkCommandBuffer commands = Record(&gpu, &job, NULL);
    for (uint32_t i = 0; i < kSubmissions; ++i) {
        const uint32_t any = Random() % (capacity >> i % 6);
        CheckScan(&gpu, &job, commands, i < sizeof counts / sizeof *counts ? counts[i] : any);
    }
    for (uint32_t i = 0; i < 3; ++i) CheckScan(&gpu, &job, Record(&gpu, &job, &counts[i]), counts[i]);
    {{name}}_destroy(&job.scan);
    printf("{{name}} is right on %s, for %d counts from a buffer and 3 that were pushed\n", gpu.properties.deviceName,
           kSubmissions);
{% if op == "compact" %}
    printf("That is the exported shader, which keeps an element by its lowest bit, and no edit of yours.\n");
{% endif %}
    if (times) Time(&gpu);
    return kRight;
}
