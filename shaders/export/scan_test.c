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

typedef {{ {"u32": "uint32_t", "i32": "int32_t", "f32": "float", "u64": "uint64_t"}[type] }} Element;
typedef {{ "uint32_t" if indices else "Element" }} Output;

enum { kSubmissions = 40 };

// A scan and its buffers, with the host's copy of each.
typedef struct {
    {{name}}_scan scan;
    Buffer input, output, count, kept;
    Buffer host_input, host_output, host_count, host_kept;
} Job;

static Job MakeJob(const Gpu* gpu, uint32_t capacity) {
    Job job;
    job.input = MakeBuffer(gpu, {{name}}_input_bytes(capacity), 0);
    job.host_input = MakeBuffer(gpu, {{name}}_input_bytes(capacity), 1);
    job.output = MakeBuffer(gpu, {{name}}_output_bytes(capacity + kGuard), 0);
    job.host_output = MakeBuffer(gpu, {{name}}_output_bytes(capacity + kGuard), 1);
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

// Element `index` of `count`. Every result is exact in any order, and keeps changing up to the end.
static Element MakeElement(uint32_t index, uint32_t count) {
    const uint64_t high = Random();
    const uint64_t bits = high << 32 | Random();
    (void)index, (void)count;
{% if op == "min" %}
    return (Element)(count - index + bits % 64);
{% elif op == "max" %}
    return (Element)(index + bits % 64);
{% elif op in ["and", "or"] %}
    return (Element){{ "~" if op == "and" }}((uint64_t)(high % count < 16) << bits % (8 * sizeof(Element)));
{% elif type == "f32" and op == "mul" %}
    return bits & 1 ? 1.0f : -1.0f;
{% elif type == "f32" and op == "plus" %}
    return (float)(bits % 15) - 7.0f;
{% elif type == "f32" %}
    return 1.0f + (float)(bits % 0x800000) / 0x800000;
{% elif op == "mul" %}
    return (Element)(bits | 1);
{% else %}
    return (Element)bits;
{% endif %}
}

{% if op == "compact" %}
// Writes the right output, and returns its length. The shader keeps the elements whose lowest bit is set.
static uint32_t Expect(const Element* input, uint32_t count, Output* output) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; ++i) {
{% if type == "f32" %}
        uint32_t bits;
        memcpy(&bits, &input[i], sizeof bits);
        if (bits & 1) output[kept++] = {{ "i" if indices else "input[i]" }};
{% else %}
        if (input[i] & 1) output[kept++] = {{ "i" if indices else "input[i]" }};
{% endif %}
    }
    return kept;
}
{% else %}
static Element Combine(Element a, Element b) {
{% if op in ["min", "max"] %}
    return a {{ "<" if op == "min" else ">" }} b ? a : b;
{% elif type == "f32" %}
    return a {{ "+" if op == "plus" else "*" }} b;
{% elif op == "ballot" %}
    return a + (b & 1);
{% else %}
    return (Element)((uint64_t)a {{ {"plus": "+", "mul": "*", "and": "&", "or": "|", "xor": "^"}[op] }} (uint64_t)b);
{% endif %}
}

// Writes the right output, and returns its length.
static uint32_t Expect(const Element* input, uint32_t count, Output* output) {
{% if op == "min" %}
    Element total = {{ {"u32": "UINT32_MAX", "i32": "INT32_MAX", "f32": "0x1.fffffep127f", "u64": "UINT64_MAX"}[type] }};
{% elif op == "max" %}
    Element total = {{ {"u32": "0", "i32": "INT32_MIN", "f32": "-0x1.fffffep127f", "u64": "0"}[type] }};
{% else %}
    Element total = {{ "1" if op == "mul" else "~(Element)0" if op == "and" else "0" }};
{% endif %}
{% if scan == "inclusive" %}
    for (uint32_t i = 0; i < count; ++i) output[i] = total = Combine(total, input[i]);
{% elif scan == "exclusive" %}
    for (uint32_t i = 0; i < count; ++i) {
        output[i] = total;
        total = Combine(total, input[i]);
    }
{% else %}
    for (uint32_t i = 0; i < count; ++i) total = Combine(total, input[i]);
    for (uint32_t i = 0; i < count; ++i) output[i] = total;
{% endif %}
    return count;
}
{% endif %}

// Submits the commands over a new input, and ends the program unless every element is right.
static void CheckScan(const Gpu* gpu, const Job* job, VkCommandBuffer commands, uint32_t asked) {
    const uint32_t capacity = job->scan.capacity;
    const uint32_t count = asked < capacity ? asked : capacity;
    const size_t bytes = (size_t)job->output.range.range;
    Element* input = job->host_input.mapped;
    Output* output = job->host_output.mapped;
    Output* expected = malloc(bytes);
    if (!expected) GiveUp("there is not enough memory");
    for (uint32_t i = 0; i < count; ++i) input[i] = MakeElement(i, count);
    memset(output, kUntouchedByte, bytes);
    memset(expected, kUntouchedByte, bytes);
    memset(job->host_kept.mapped, kUntouchedByte, sizeof(uint32_t));
    memcpy(job->host_count.mapped, &asked, sizeof asked);
{% if in_place %}
    memcpy(output, input, count * sizeof(Element));
{% endif %}
    const uint32_t length = Expect(input, count, expected);
    Submit(gpu, commands);

{% if op == "compact" %}
    const uint32_t kept = *(uint32_t*)job->host_kept.mapped;
    if (kept != length) {
        printf("WRONG: it keeps %u of %u elements, and should keep %u\n", kept, count, length);
        exit(kWrong);
    }
{% endif %}
    for (uint32_t i = 0; i < capacity + kGuard; ++i) {
        if (output[i] == expected[i]) continue;
        printf("WRONG: with a count of %u, element %u%s is %.17g, and should be %.17g\n", count, i,
               i < length ? "" : ", which is past the end,", (double)output[i], (double)expected[i]);
        exit(kWrong);
    }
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
    if (times) Time(&gpu);
    return kRight;
}
