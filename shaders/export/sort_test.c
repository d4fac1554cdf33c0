// Checks {{name}}_host.h against the CPU, on the device at hand. It exits 0 if all is right, 1 if not, and 2 if it
// can't run.
//
//   cc {{name}}_test.c -lvulkan && ./a.out [--time] [DEVICE]
//
// It sorts in several orders, in place and not, with commands that are recorded once and submitted again with another
// count in a buffer. With --time, it then times the sort of random keys at the length that it was exported for. DEVICE
// is an index; the default is the first discrete GPU, or else the first device.
//
{{credit}}{% include "test_vulkan.c" %}

// Its bits, whatever its type.
typedef {{ "uint64_t" if type == "u64" else "uint32_t" }} Key;

// A sort and its buffers, with the host's copy of each. In place, an input is its output{{ ", and the values are indices" if values }}.
typedef struct {
    {{name}}_sort sort;
    Buffer input, output, count;
    Buffer host_input, host_output, host_count;
{% if values %}
    Buffer input_values, output_values, host_input_values, host_output_values;
{% endif %}
} Job;

static Job MakeJob(const Gpu* gpu, uint32_t capacity, int is_in_place) {
    const VkDeviceSize key_bytes = {{name}}_input_bytes(capacity + kGuard);
    Job job;
    job.output = MakeBuffer(gpu, key_bytes, 0);
    job.input = is_in_place ? job.output : MakeBuffer(gpu, key_bytes, 0);
    job.host_input = MakeBuffer(gpu, key_bytes, 1);
    job.host_output = MakeBuffer(gpu, key_bytes, 1);
    job.count = MakeBuffer(gpu, sizeof(uint32_t), 0);
    job.host_count = MakeBuffer(gpu, sizeof(uint32_t), 1);
{% if values %}
    const VkDeviceSize value_bytes = {{name}}_values_bytes(capacity + kGuard);
    const VkDescriptorBufferInfo none = {VK_NULL_HANDLE, 0, 0};
    job.input_values = MakeBuffer(gpu, value_bytes, 0);
    job.output_values = MakeBuffer(gpu, value_bytes, 0);
    job.host_input_values = MakeBuffer(gpu, value_bytes, 1);
    job.host_output_values = MakeBuffer(gpu, value_bytes, 1);
{% endif %}
    const {{name}}_create_info info = {
        .physical_device = gpu->physical,
        .device = gpu->device,
        .has_size_control = gpu->has_size_control,
        .capacity = capacity,
        .input = job.input.range,
        .output = job.output.range,
        .spare = MakeBuffer(gpu, {{name}}_input_bytes(capacity), 0).range,
{% if values %}
        .input_values = is_in_place ? none : job.input_values.range,
        .output_values = job.output_values.range,
        .spare_values = MakeBuffer(gpu, {{name}}_values_bytes(capacity), 0).range,
{% endif %}
        .state = MakeBuffer(gpu, {{name}}_state_bytes(capacity), 0).range,
        .counts = job.count.range,
    };
    CHECK({{name}}_create(&info, &job.sort));
    return job;
}

// The copies stand for an earlier pass. `pushed` is the count, or NULL for the one in the buffer.
static VkCommandBuffer Record(const Gpu* gpu, const Job* job, {{name}}_order order, const uint32_t* pushed) {
    VkCommandBuffer commands = Begin(gpu);
    Barrier(commands);
    Copy(commands, job->host_input, job->input);
    if (!job->sort.is_in_place) Copy(commands, job->host_output, job->output);
    Copy(commands, job->host_count, job->count);
{% if values %}
    Copy(commands, job->host_input_values, job->input_values);
    Copy(commands, job->host_output_values, job->output_values);
{% endif %}
    Barrier(commands);
    if (pushed) {
        CHECK({{name}}_record(&job->sort, commands, *pushed, order));
    } else {
        CHECK({{name}}_record_counted(&job->sort, commands, 0, order));
    }
    Barrier(commands);
    Copy(commands, job->output, job->host_output);
{% if values %}
    Copy(commands, job->output_values, job->host_output_values);
{% endif %}
    Barrier(commands);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

// A key's index, and an unsigned number that is in the sort's order.
typedef struct {
    Key rank;
    uint32_t index;
} Entry;

static Key Rank(Key key, {{name}}_order order) {
{% if type == "f32" %}
    key ^= key >> 31 ? 0xffffffffu : 0x80000000u;
{% elif type == "i32" %}
    key ^= 0x80000000u;
{% endif %}
    if (order.is_descending) key = ~key;
    key >>= order.first_bit;
    return key << ({{name}}_KEY_BITS - (order.bits ? order.bits : {{name}}_BITS));
}

static int ByRank(const void* one, const void* other) {
    const Entry *a = one, *b = other;
    return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1) : (a->index > b->index) - (a->index < b->index);
}

static Key RandomKey(void) {
    const uint64_t high = Random();
    return (Key)(high << 32 | Random());
}

static void Compare(const char* what, uint32_t index, uint32_t count, uint64_t found, uint64_t right) {
    if (found == right) return;
    printf("WRONG: with a count of %u, %s %u%s is %#llx, and should be %#llx\n", count, what, index,
           index < count ? "" : ", which is past the end,", (unsigned long long)found, (unsigned long long)right);
    exit(kWrong);
}

// Submits the commands over new keys, and ends the program unless every one is right. Some are repeats.
static void CheckSort(const Gpu* gpu, const Job* job, VkCommandBuffer commands, {{name}}_order order, uint32_t asked) {
    const uint32_t capacity = job->sort.capacity;
    const uint32_t count = asked < capacity ? asked : capacity;
    Key* input = job->host_input.mapped;
    Key* output = job->host_output.mapped;
    Entry* entries = malloc(sizeof *entries * (count + 1));
    if (!entries) GiveUp("there is not enough memory");
    memset(input, kUntouchedByte, (size_t)job->host_input.range.range);
    memset(output, kUntouchedByte, (size_t)job->host_output.range.range);
    const Key untouched = output[0];
    for (uint32_t i = 0; i < count; ++i) {
        input[i] = i % 4 == 3 ? input[Random() % i] : RandomKey();
        entries[i] = (Entry){Rank(input[i], order), i};
    }
    qsort(entries, count, sizeof *entries, ByRank);
{% if values %}
    uint32_t* input_values = job->host_input_values.mapped;
    uint32_t* output_values = job->host_output_values.mapped;
    for (uint32_t i = 0; i < count; ++i) input_values[i] = job->sort.takes_indices ? i : Random();
    memset(output_values, kUntouchedByte, (size_t)job->host_output_values.range.range);
{% endif %}
    memcpy(job->host_count.mapped, &asked, sizeof asked);
    Submit(gpu, commands);

    for (uint32_t i = 0; i < capacity + kGuard; ++i) {
        Compare("key", i, count, output[i], i < count ? input[entries[i].index] : untouched);
{% if values %}
        Compare("value", i, count, output_values[i], i < count ? input_values[entries[i].index] : (uint32_t)untouched);
{% endif %}
    }
    free(entries);
}

static const {{name}}_order kExportedOrder = {.bits = 0};

static Job MakeTimedJob(const Gpu* gpu) {
    Job job = MakeJob(gpu, kExportedCount, 0);
    CheckSort(gpu, &job, Record(gpu, &job, kExportedOrder, &kExportedCount), kExportedOrder, kExportedCount);
    return job;
}

static void RecordTimed(const Job* job, VkCommandBuffer commands) {
    CHECK({{name}}_record(&job->sort, commands, kExportedCount, kExportedOrder));
}

{% include "test_time.c" %}

int main(int argc, char** argv) {
    const int times = argc > 1 && !strcmp(argv[1], "--time");
    if (argc > 2 + times) GiveUp("the arguments are --time and a device's index");
    const Gpu gpu = OpenDevice(ChooseDevice(argc > 1 + times ? argv[1 + times] : NULL));
    const uint32_t tile = {{name}}_TILE_SIZE;
    const uint32_t tiles = gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? kCpuTiles / 4 : kGpuTiles;
    const uint32_t capacity = tiles * tile + 5;

    // The case's bits, every bit the other way, an odd count of passes, and the top bits alone.
    const {{name}}_order orders[] = {
        {.bits = 0},
        {.is_descending = VK_TRUE, .bits = {{name}}_KEY_BITS},
        {.first_bit = {{name}}_KEY_BITS / 2 - 13, .bits = 19},
        {.is_descending = VK_TRUE, .first_bit = {{name}}_KEY_BITS - 5},
    };
    // Long and short in turn, and one that the capacity cuts short.
    const uint32_t counts[] = {0, capacity / 2, 1, tile + 1, capacity + 1000, tile - 1, 2 * tile};
    uint32_t sorts = 0;
    for (int is_in_place = 0; is_in_place < 2; ++is_in_place) {
        Job job = MakeJob(&gpu, capacity, is_in_place);
        for (size_t i = 0; i < sizeof orders / sizeof *orders; ++i) {
            VkCommandBuffer commands = Record(&gpu, &job, orders[i], NULL);
            for (size_t j = 0; j < sizeof counts / sizeof *counts; ++j, ++sorts) {
                CheckSort(&gpu, &job, commands, orders[i], counts[j]);
            }
            CheckSort(&gpu, &job, Record(&gpu, &job, orders[i], &counts[i]), orders[i], counts[i]);
        }
        {{name}}_destroy(&job.sort);
    }
    printf("{{name}} is right on %s, for %u counts from a buffer and 8 that were pushed\n", gpu.properties.deviceName, sorts);
    if (times) Time(&gpu);
    return kRight;
}
