// Runs shader.spv on input.bin, and compares its output with expected.bin. See README.md.
//
//   cc repro.c -lvulkan && ./a.out [DEVICE]
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "./case.h"

enum { kRight = 0, kWrong = 1, kCannotRun = 2 };
enum { kInput, kOutput, kState, kCount, kBindings };
enum { kMaxDevices = 64, kMaxFamilies = 64, kMaxExtensions = 1024, kShownElements = 8 };
// A race may not show the first time.
enum { kRuns = 20 };
static const uint64_t kTimeoutNs = 60000000000;
static const uint32_t kPoison = 0xdeadbeef;

typedef struct {
  uint32_t columns, rows, constants[32];
} Dispatch;

typedef struct {
  void* bytes;
  size_t size;
} Bytes;

typedef struct {
  VkPhysicalDevice physical;
  VkDevice device;
  uint32_t family;
} Gpu;

#define CHECK(call) Check(call, #call)

static void Check(VkResult result, const char* call) {
  if (result >= 0 && result != VK_TIMEOUT) return;
  const int is_fault = result == VK_ERROR_DEVICE_LOST || result == VK_TIMEOUT;
  printf("%s: %s gave %d\n", is_fault ? "WRONG: the device hung or was lost" : "can't run", call, result);
  fflush(stdout);
  _Exit(is_fault ? kWrong : kCannotRun);
}

static void GiveUp(const char* what, const char* name) {
  printf("can't run: %s %s\n", what, name);
  exit(kCannotRun);
}

static void OnCrash(int number) {
  fprintf(stderr, "WRONG: the driver crashed, with signal %d\n", number);
  _Exit(kWrong);
}

static Bytes ReadFile(const char* name) {
  FILE* file = fopen(name, "rb");
  if (!file || fseek(file, 0, SEEK_END) || ftell(file) <= 0) GiveUp("this folder has no", name);
  Bytes contents = {.size = ftell(file)};
  contents.bytes = malloc(contents.size);
  rewind(file);
  if (!contents.bytes || fread(contents.bytes, contents.size, 1, file) != 1) GiveUp("can't read", name);
  fclose(file);
  return contents;
}

// The one that `wanted` numbers; or else the model that the case failed on, or the first.
static VkPhysicalDevice ChooseDevice(const char* wanted) {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&info, NULL, &instance));
  VkPhysicalDevice all[kMaxDevices];
  uint32_t count = kMaxDevices, chosen = 0;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
  VkPhysicalDeviceProperties properties;
  for (uint32_t index = count; index-- > 0;) {
    vkGetPhysicalDeviceProperties(all[index], &properties);
    if (properties.vendorID == CASE_VENDOR_ID && properties.deviceID == CASE_DEVICE_ID) chosen = index;
  }
  if (wanted) chosen = strtoul(wanted, NULL, 10);
  if (chosen >= count) GiveUp("there is no device", wanted ? wanted : "at all");
  vkGetPhysicalDeviceProperties(all[chosen], &properties);
  printf("device %" PRIu32 ": %s\n", chosen, properties.deviceName);
  fflush(stdout);
  return all[chosen];
}

// With each feature that a scan may need, as far as the device has it.
static Gpu OpenDevice(VkPhysicalDevice physical) {
  Gpu gpu = {.physical = physical};
  VkQueueFamilyProperties families[kMaxFamilies];
  uint32_t count = kMaxFamilies;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (gpu.family < count && !(families[gpu.family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++gpu.family;
  if (gpu.family == count) GiveUp("the device has no", "compute queue");

  // Each of these structures holds up to three features.
  struct {
    VkStructureType type;
    void* next;
    VkBool32 values[3];
  } links[kMaxExtensions] = {0};
  const struct {
    const char* name;
    int features;
  } wanted[] = {
      {"VK_EXT_subgroup_size_control", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT},
      {"VK_KHR_shader_subgroup_extended_types",
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES},
      {"VK_KHR_shader_float16_int8", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES},
      CASE_EXTENSIONS};
  enum { kWanted = sizeof wanted / sizeof *wanted };

  static VkExtensionProperties offered[kMaxExtensions];
  count = kMaxExtensions;
  CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, offered));
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  const char* enabled[kWanted];
  uint32_t enabled_count = 0;
  for (uint32_t index = 0; index < kWanted; ++index) {
    uint32_t place = 0;
    while (place < count && strcmp(offered[place].extensionName, wanted[index].name)) ++place;
    if (place == count) continue;
    enabled[enabled_count++] = wanted[index].name;
    if (!wanted[index].features) continue;
    links[index].type = (VkStructureType)wanted[index].features;
    links[index].next = features.pNext;
    features.pNext = &links[index];
  }
  vkGetPhysicalDeviceFeatures2(physical, &features);
  // Robust access, above all, would change the driver's code.
  const VkPhysicalDeviceFeatures core = {.shaderInt64 = features.features.shaderInt64,
                                         .shaderInt16 = features.features.shaderInt16,
                                         .shaderFloat64 = features.features.shaderFloat64};
  features.features = core;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = gpu.family, .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &features,
                                   .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = enabled_count, .ppEnabledExtensionNames = enabled};
  CHECK(vkCreateDevice(physical, &info, NULL, &gpu.device));
  return gpu;
}

// The shader compiled for one width would write outside its tiles at another.
static void CheckWidth(Gpu gpu) {
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
  VkPhysicalDeviceSubgroupProperties subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                                  .pNext = CASE_HOLDS_SUBGROUP_SIZE ? &sizes : NULL};
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
  vkGetPhysicalDeviceProperties2(gpu.physical, &all);
  const int can_hold = sizes.minSubgroupSize <= CASE_SUBGROUP_SIZE && CASE_SUBGROUP_SIZE <= sizes.maxSubgroupSize;
  if (CASE_HOLDS_SUBGROUP_SIZE ? !can_hold : subgroups.subgroupSize != CASE_SUBGROUP_SIZE) {
    GiveUp("this device lacks the subgroup size of", "case.h");
  }
}

// Returns the buffer's bytes, which are zeros.
static Bytes BindBuffer(Gpu gpu, VkDescriptorSet set, uint32_t binding, size_t size) {
  const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = (size + 15) / 16 * 16,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkDescriptorBufferInfo whole = {.range = VK_WHOLE_SIZE};
  CHECK(vkCreateBuffer(gpu.device, &info, NULL, &whole.buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device, whole.buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(gpu.physical, &kinds);
  const VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Vulkan promises that there is one.
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & mappable) != mappable) ++kind;
  const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                           .allocationSize = needs.size, .memoryTypeIndex = kind};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(gpu.device, &allocation, NULL, &memory));
  CHECK(vkBindBufferMemory(gpu.device, whole.buffer, memory, 0));
  const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set,
                                      .dstBinding = binding, .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &whole};
  vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
  Bytes mapped = {.size = size};
  CHECK(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped.bytes));
  memset(mapped.bytes, 0, size);
  return mapped;
}

static VkDescriptorSet CreateSet(Gpu gpu, VkPipelineLayout* pipeline_layout) {
  VkDescriptorSetLayoutBinding bindings[kBindings];
  for (uint32_t index = 0; index < kBindings; ++index) {
    const VkDescriptorSetLayoutBinding binding = {index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    bindings[index] = binding;
  }
  const VkDescriptorSetLayoutCreateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    .bindingCount = kBindings, .pBindings = bindings};
  VkDescriptorSetLayout layout;
  CHECK(vkCreateDescriptorSetLayout(gpu.device, &set_info, NULL, &layout));
  const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                           .pSetLayouts = &layout, .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &constants};
  CHECK(vkCreatePipelineLayout(gpu.device, &info, NULL, pipeline_layout));

  const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kBindings};
  const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                           .poolSizeCount = 1, .pPoolSizes = &size};
  VkDescriptorSetAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorSetCount = 1, .pSetLayouts = &layout};
  CHECK(vkCreateDescriptorPool(gpu.device, &pool, NULL, &allocation.descriptorPool));
  VkDescriptorSet set;
  CHECK(vkAllocateDescriptorSets(gpu.device, &allocation, &set));
  return set;
}

static VkPipeline CreatePipeline(Gpu gpu, VkPipelineLayout layout, Bytes code) {
  const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size,
                                           .pCode = code.bytes};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
      .requiredSubgroupSize = CASE_SUBGROUP_SIZE};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = CASE_HOLDS_SUBGROUP_SIZE ? &size : NULL,
                .flags = CASE_FULL_SUBGROUPS ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT : 0,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = layout};
  CHECK(vkCreateShaderModule(gpu.device, &module, NULL, &info.stage.module));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkCommandBuffer Record(Gpu gpu, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set) {
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = gpu.family};
  VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &allocation.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(gpu.device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  const VkMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  const Dispatch dispatches[] = CASE_DISPATCHES;
  for (const Dispatch* next = dispatches; next < dispatches + sizeof dispatches / sizeof *next; ++next) {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof next->constants, next->constants);
    vkCmdDispatch(commands, next->columns, next->rows, 1);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
  }
  CHECK(vkEndCommandBuffer(commands));
  return commands;
}

static void Submit(Gpu gpu, VkCommandBuffer commands) {
  VkQueue queue;
  vkGetDeviceQueue(gpu.device, gpu.family, 0, &queue);
  const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence;
  CHECK(vkCreateFence(gpu.device, &info, NULL, &fence));
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, fence));
  CHECK(vkWaitForFences(gpu.device, 1, &fence, VK_TRUE, kTimeoutNs));
  vkDestroyFence(gpu.device, fence, NULL);
}

static uint64_t Element(Bytes all, size_t index) {
  const uint8_t* bytes = all.bytes;
  uint64_t value = 0;
  memcpy(&value, bytes + index * CASE_ELEMENT_BYTES, CASE_ELEMENT_BYTES);
  return CASE_IS_FLOAT && value == 0x80000000 ? 0 : value;
}

static int IsNearEnough(Bytes expected, Bytes output, Bytes allowed, size_t index) {
  if (index >= allowed.size / sizeof(float)) return 0;
  const float *right = expected.bytes, *actual = output.bytes, *most = allowed.bytes;
  return actual[index] - right[index] <= most[index] && right[index] - actual[index] <= most[index];
}

static size_t CountWrong(Bytes expected, Bytes output, Bytes allowed) {
  size_t wrong = 0;
  for (size_t index = 0; index < expected.size / CASE_ELEMENT_BYTES; ++index) {
    const uint64_t right = Element(expected, index), actual = Element(output, index);
    if (right != actual && !IsNearEnough(expected, output, allowed, index) && ++wrong <= kShownElements) {
      printf("element %zu: expected 0x%08" PRIx64 ", actual 0x%08" PRIx64 "\n", index, right, actual);
    }
  }
  return wrong;
}

int main(int argc, char** argv) {
  const Bytes code = ReadFile("shader.spv"), input = ReadFile("input.bin"), expected = ReadFile("expected.bin");
  const Bytes exact = {0}, allowed = CASE_ROUNDS ? ReadFile("allowed.bin") : exact;
  const Gpu gpu = OpenDevice(ChooseDevice(argc > 1 ? argv[1] : NULL));
  CheckWidth(gpu);
  VkPipelineLayout layout;
  const VkDescriptorSet set = CreateSet(gpu, &layout);
  memcpy(BindBuffer(gpu, set, kInput, input.size).bytes, input.bytes, input.size);
  const Bytes output = BindBuffer(gpu, set, kOutput, expected.size);
  uint32_t* const words = output.bytes;
  BindBuffer(gpu, set, kState, CASE_STATE_BYTES);
  uint32_t* const count = BindBuffer(gpu, set, kCount, sizeof *count).bytes;

  const int crashes[] = {SIGSEGV, SIGILL, SIGFPE, SIGABRT};
  for (size_t index = 0; index < sizeof crashes / sizeof *crashes; ++index) signal(crashes[index], OnCrash);
  const VkCommandBuffer commands = Record(gpu, CreatePipeline(gpu, layout, code), layout, set);
  for (int run = 0; run < kRuns; ++run) {
    for (size_t index = 0; index < output.size / 4; ++index) words[index] = kPoison;
    *count = kPoison;
    Submit(gpu, commands);
    const size_t wrong = CountWrong(expected, output, allowed);
    const int miscounts = CASE_HAS_COUNT && *count != CASE_COUNT;
    if (wrong) printf("WRONG: %zu of %zu elements\n", wrong, expected.size / CASE_ELEMENT_BYTES);
    if (miscounts) printf("WRONG: the count is %" PRIu32 ", not %u\n", *count, CASE_COUNT);
    if (wrong || miscounts) return kWrong;
  }
  printf("right, %d times in a row\n", kRuns);
  return kRight;
}
