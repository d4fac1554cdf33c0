// Checks {{name}}_host.h against the CPU, on the device at hand. It exits 0 if all is right, 1 if not, and 2 if it
// can't run.
//
//   cc {{name}}_test.c -lvulkan && ./a.out [--time] [DEVICE]
//
// Its commands are recorded once, and submitted again and again with another count in a buffer. With --time, it then
// times the scan at the length that it was exported for. DEVICE is an index; the default is the first discrete GPU, or
// else the first device.
//
{{credit}}#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// If this is set, the host's next dispatch writes the first timestamp. So its binding and its barrier stay out of the
// time, as they do in the benchmark.
static VkQueryPool timed_queries = VK_NULL_HANDLE;

static void Dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (timed_queries) vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timed_queries, 0);
    timed_queries = VK_NULL_HANDLE;
    vkCmdDispatch(commands, x, y, z);
}

#define vkCmdDispatch Dispatch
#include "{{name}}_host.h"

typedef {{ {"u32": "uint32_t", "i32": "int32_t", "f32": "float", "u64": "uint64_t"}[type] }} Element;
typedef {{ "uint32_t" if indices else "Element" }} Output;

enum { kRight = 0, kWrong = 1, kCannotRun = 2 };
enum { kSubmissions = 40, kSamples = 101, kPlaces = 8, kMaxDevices = 64, kMaxFamilies = 64, kMaxExtensions = 1024 };
// Enough for each workgroup to take several. Lavapipe ends a shader's loops after 65,535 passes, so a CPU gets few.
static const uint32_t kGpuTiles = 700, kCpuTiles = 33;
static const uint32_t kExportedCount = {{elements}};
// The elements after the capacity, which must stay as they are, like all those after the count.
static const uint32_t kGuard = 64;
static const VkDeviceSize kUncachedBytes = 256 << 20;
static const int kUntouchedByte = 0xab;

typedef struct {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice device;
    VkBool32 has_size_control;
    uint32_t timestamp_bits;
    VkQueue queue;
    VkCommandPool pool;
} Gpu;

typedef struct {
    VkDescriptorBufferInfo range;
    void* mapped;  // NULL in the device's own memory
} Buffer;

// A scan and its buffers, with the host's copy of each.
typedef struct {
    {{name}}_scan scan;
    Buffer input, output, count, kept;
    Buffer host_input, host_output, host_count, host_kept;
} Job;

#define CHECK(call) Check(call, #call)

static void Check(VkResult result, const char* call) {
    if (result >= 0) return;
    const int is_fault = result == VK_ERROR_DEVICE_LOST;
    printf("%s: %s gave %d\n", is_fault ? "WRONG: the device was lost" : "can't run", call, (int)result);
    exit(is_fault ? kWrong : kCannotRun);
}

static void GiveUp(const char* why) {
    printf("can't run: %s\n", why);
    exit(kCannotRun);
}

static VkPhysicalDevice ChooseDevice(const char* wanted) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice all[kMaxDevices];
    uint32_t count = kMaxDevices;
    CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
    unsigned long chosen = 0;
    for (uint32_t index = count; index-- > 0;) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[index], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) chosen = index;
    }
    char* end = NULL;
    if (wanted) chosen = strtoul(wanted, &end, 10);
    if (end && (end == wanted || *end)) GiveUp("the arguments are --time and a device's index");
    if (chosen >= count) GiveUp("there is no such device");
    return all[chosen];
}

static int Offers(VkPhysicalDevice physical, const char* extension) {
    static VkExtensionProperties offered[kMaxExtensions];
    uint32_t count = kMaxExtensions;
    CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered));
    while (count > 0 && strcmp(offered[count - 1].extensionName, extension)) --count;
    return count > 0;
}

static Gpu OpenDevice(VkPhysicalDevice physical) {
    Gpu gpu = {.physical = physical};
    vkGetPhysicalDeviceProperties(physical, &gpu.properties);
    if (gpu.properties.apiVersion < VK_API_VERSION_1_1) GiveUp("the device has no Vulkan 1.1");
    VkQueueFamilyProperties families[kMaxFamilies];
    uint32_t family = 0, count = kMaxFamilies;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family;
    if (family == count) GiveUp("the device has no compute queue");
    gpu.timestamp_bits = families[family].timestampValidBits;

    const char* extensions[3];
    uint32_t extension_count = 0;
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT};
    if (Offers(physical, "VK_EXT_subgroup_size_control")) {
        extensions[extension_count++] = "VK_EXT_subgroup_size_control";
        features.pNext = &sizes;
    }
    if (Offers(physical, "VK_KHR_portability_subset")) extensions[extension_count++] = "VK_KHR_portability_subset";
{% if extended_types %}
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures types = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, .pNext = features.pNext};
    if (!Offers(physical, "VK_KHR_shader_subgroup_extended_types")) GiveUp("the device has no 64-bit subgroup operations");
    extensions[extension_count++] = "VK_KHR_shader_subgroup_extended_types";
    features.pNext = &types;
{% endif %}
    vkGetPhysicalDeviceFeatures2(physical, &features);
    gpu.has_size_control = sizes.subgroupSizeControl && sizes.computeFullSubgroups;
{% if int64 %}
    if (!features.features.shaderInt64) GiveUp("the device has no shaderInt64");
{% endif %}
    // Robust access, above all, would hide an overrun.
    features.features = (VkPhysicalDeviceFeatures){.shaderInt64 = {{ "VK_TRUE" if int64 else "VK_FALSE" }}};

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &features,
                                     .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = extension_count, .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateDevice(physical, &info, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, family, 0, &gpu.queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    return gpu;
}

// It lasts until the program ends.
static Buffer MakeBuffer(const Gpu* gpu, VkDeviceSize bytes, int is_for_host) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    Buffer made = {.range.range = bytes};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &made.range.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, made.range.buffer, &needs);
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
    const VkMemoryPropertyFlags wanted = is_for_host
        ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    // Vulkan promises a type of either kind. The host reads a cached one far faster.
    for (uint32_t type = kinds.memoryTypeCount, best = 0; type-- > 0;) {
        const VkMemoryPropertyFlags flags = kinds.memoryTypes[type].propertyFlags;
        const uint32_t rank = is_for_host && (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) ? 2 : 1;
        if ((needs.memoryTypeBits >> type & 1) && (flags & wanted) == wanted && rank >= best) {
            allocation.memoryTypeIndex = type;
            best = rank;
        }
    }
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &memory));
    CHECK(vkBindBufferMemory(gpu->device, made.range.buffer, memory, 0));
    if (is_for_host) CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
    return made;
}

static VkCommandBuffer Begin(const Gpu* gpu) {
    const VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = gpu->pool, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(gpu->device, &one, &commands));
    CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

static void Submit(const Gpu* gpu, VkCommandBuffer commands) {
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
}

// Between anything and anything, the host included.
static void Barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void Copy(VkCommandBuffer commands, Buffer from, Buffer to) {
    const VkBufferCopy whole = {.size = to.range.range};
    vkCmdCopyBuffer(commands, from.range.buffer, to.range.buffer, 1, &whole);
}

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

static uint32_t Random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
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

// The nanoseconds of one scan over new buffers, with its launch, in a submission of its own as the benchmark times it.
static uint64_t TimeInNewPlace(const Gpu* gpu) {
    Job job = MakeJob(gpu, kExportedCount);
    CheckScan(gpu, &job, Record(gpu, &job, &kExportedCount), kExportedCount);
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
        {{name}}_record(&job.scan, commands[sample], kExportedCount);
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
    {{name}}_destroy(&job.scan);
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
