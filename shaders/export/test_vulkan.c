{# What the test of a scan and that of a sort share, ahead of their own parts. #}
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// If this is set, the host's next command writes the first timestamp. So its binding and its barrier stay out of the
// time, as they do in the benchmark.
static VkQueryPool timed_queries = VK_NULL_HANDLE;

static void StartTime(VkCommandBuffer commands) {
    if (timed_queries) vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timed_queries, 0);
    timed_queries = VK_NULL_HANDLE;
}

static void Dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    StartTime(commands);
    vkCmdDispatch(commands, x, y, z);
}

static inline void Fill(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes, uint32_t word) {
    StartTime(commands);
    vkCmdFillBuffer(commands, buffer, offset, bytes, word);
}

#define vkCmdDispatch Dispatch
#define vkCmdFillBuffer Fill
#include "{{name}}_host.h"

enum { kRight = 0, kWrong = 1, kCannotRun = 2 };
enum { kSamples = 101, kPlaces = 8, kMaxDevices = 64, kMaxFamilies = 64, kMaxExtensions = 1024 };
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

    const char* extensions[4];
    uint32_t extension_count = 0;
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT};
    if (Offers(physical, "VK_EXT_subgroup_size_control")) {
        extensions[extension_count++] = "VK_EXT_subgroup_size_control";
        features.pNext = &sizes;
    }
    if (Offers(physical, "VK_KHR_portability_subset")) extensions[extension_count++] = "VK_KHR_portability_subset";
{% if partition %}
    if (!Offers(physical, "VK_NV_shader_subgroup_partitioned")) GiveUp("the device has no VK_NV_shader_subgroup_partitioned");
    extensions[extension_count++] = "VK_NV_shader_subgroup_partitioned";
{% endif %}
{% if extended_types %}
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures types = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, .pNext = features.pNext};
    if (!Offers(physical, "VK_KHR_shader_subgroup_extended_types")) GiveUp("the device has no subgroup operations on this type");
    extensions[extension_count++] = "VK_KHR_shader_subgroup_extended_types";
    features.pNext = &types;
{% endif %}
{% if int16 %}
    VkPhysicalDevice16BitStorageFeatures storage = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, .pNext = features.pNext};
    features.pNext = &storage;
{% endif %}
{% if float16 %}
    VkPhysicalDeviceShaderFloat16Int8Features halves = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, .pNext = features.pNext};
    if (!Offers(physical, "VK_KHR_shader_float16_int8")) GiveUp("the device has no VK_KHR_shader_float16_int8");
    extensions[extension_count++] = "VK_KHR_shader_float16_int8";
    features.pNext = &halves;
{% endif %}
    vkGetPhysicalDeviceFeatures2(physical, &features);
    gpu.has_size_control = sizes.subgroupSizeControl && sizes.computeFullSubgroups;
{% if int64 %}
    if (!features.features.shaderInt64) GiveUp("the device has no shaderInt64");
{% endif %}
{% if int16 %}
    if (!features.features.shaderInt16) GiveUp("the device has no shaderInt16");
    if (!storage.uniformAndStorageBuffer16BitAccess) GiveUp("the device has no 16-bit numbers in buffers");
{% endif %}
{% if float16 %}
    if (!halves.shaderFloat16) GiveUp("the device has no shaderFloat16");
{% endif %}
    // Robust access, above all, would hide an overrun.
    features.features = (VkPhysicalDeviceFeatures){.shaderInt64 = {{ "VK_TRUE" if int64 else "VK_FALSE" }}{{ ", .shaderInt16 = VK_TRUE" if int16 }}};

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

static uint32_t Random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}
