// Takes the steps in case.h, and compares their outputs with the expected ones. See README.md.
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
enum { kFill, kCopy, kAddress, kDispatch, kBarrier };
enum { kMaxDevices = 64, kMaxFamilies = 64, kMaxExtensions = 1024, kMaxBindings = 32, kShownElements = 8 };
// A race may not show the first time.
enum { kRuns = 20 };
static const uint64_t kTimeoutNs = 60000000000;
static const uint32_t kPoison = 0xdeadbeef;

typedef struct {
  const char* file;
  uint32_t subgroup_size, holds_subgroup_size, full_subgroups, uniforms;
} Pipeline;

typedef struct {
  size_t size;
  const char* file;
} Buffer;

typedef struct {
  uint32_t buffer;
  const char *expected, *allowed;
  uint32_t words, floats, word_bytes;
} Output;

// Its words are a dispatch's push constants, or the one that a fill writes. Where two words are to be a buffer's
// address, `addresses` has one more than that buffer. kAddress writes the first buffer's so many bytes into the second.
typedef struct {
  uint32_t kind, pipeline, groups[3], bound, buffers[kMaxBindings], words[64], addresses[64];
  VkDeviceSize bytes;
} Step;

static const Pipeline kPipelines[] = {CASE_PIPELINES};
static const Buffer kBuffers[] = {CASE_BUFFERS};
static const Output kOutputs[] = {CASE_OUTPUTS};
static const Step kSteps[] = {CASE_STEPS};
#define COUNT(array) (sizeof array / sizeof *array)

typedef struct {
  void* bytes;
  size_t size;
} Bytes;

typedef struct {
  VkPhysicalDevice physical;
  VkDevice device;
  uint32_t family, constant_bytes;
  PFN_vkGetBufferDeviceAddressKHR address_of;  // NULL unless a shader takes addresses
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

  // Each of these structures holds up to twelve features.
  struct {
    VkStructureType type;
    void* next;
    VkBool32 values[12];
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
  gpu.address_of = (PFN_vkGetBufferDeviceAddressKHR)vkGetDeviceProcAddr(gpu.device, "vkGetBufferDeviceAddressKHR");
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  gpu.constant_bytes = properties.limits.maxPushConstantsSize;
  if (gpu.constant_bytes > sizeof kSteps->words) gpu.constant_bytes = sizeof kSteps->words;
  return gpu;
}

// The shader compiled for one width would write outside its tiles at another.
static void CheckWidth(Gpu gpu, Pipeline shader) {
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
  VkPhysicalDeviceSubgroupProperties subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                                  .pNext = shader.holds_subgroup_size ? &sizes : NULL};
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
  vkGetPhysicalDeviceProperties2(gpu.physical, &all);
  const int can_hold = sizes.minSubgroupSize <= shader.subgroup_size && shader.subgroup_size <= sizes.maxSubgroupSize;
  if (shader.holds_subgroup_size ? !can_hold : subgroups.subgroupSize != shader.subgroup_size) {
    GiveUp("this device lacks the subgroup size of", "case.h");
  }
}

// Gives its bytes too.
static VkBuffer CreateBuffer(Gpu gpu, Buffer wanted, Bytes* mapped) {
  const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = (wanted.size + 15) / 16 * 16,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                            VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                            (gpu.address_of ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0)};
  VkBuffer buffer;
  CHECK(vkCreateBuffer(gpu.device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu.device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(gpu.physical, &kinds);
  const VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Vulkan promises that there is one.
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & mappable) != mappable) ++kind;
  const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = gpu.address_of ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0};
  const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &flags,
                                           .allocationSize = needs.size, .memoryTypeIndex = kind};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(gpu.device, &allocation, NULL, &memory));
  CHECK(vkBindBufferMemory(gpu.device, buffer, memory, 0));
  mapped->size = wanted.size;
  CHECK(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped->bytes));
  memset(mapped->bytes, 0, wanted.size);
  if (wanted.file) {
    const Bytes contents = ReadFile(wanted.file);
    if (contents.size > wanted.size) GiveUp("its buffer is too small for", wanted.file);
    memcpy(mapped->bytes, contents.bytes, contents.size);
  }
  return buffer;
}

static VkDeviceAddress AddressOf(Gpu gpu, VkBuffer buffer) {
  if (!gpu.address_of) GiveUp("the device has no", "addresses of buffers");
  const VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  return gpu.address_of(gpu.device, &info);
}

static VkDescriptorType TypeOf(Pipeline shader, uint32_t binding) {
  return shader.uniforms >> binding & 1 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

typedef struct {
  uint32_t bindings;
  VkDescriptorSetLayout set;
  VkPipelineLayout pipeline;
} Layout;

// It has as many bindings as any step.
static Layout CreateLayout(Gpu gpu, Pipeline shader) {
  Layout layout = {0};
  VkDescriptorSetLayoutBinding bindings[kMaxBindings];
  for (const Step* step = kSteps; step < kSteps + COUNT(kSteps); ++step) {
    for (; layout.bindings < step->bound; ++layout.bindings) {
      const VkDescriptorSetLayoutBinding binding = {layout.bindings, TypeOf(shader, layout.bindings), 1,
                                                    VK_SHADER_STAGE_COMPUTE_BIT, NULL};
      bindings[layout.bindings] = binding;
    }
  }
  const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = layout.bindings, .pBindings = bindings};
  CHECK(vkCreateDescriptorSetLayout(gpu.device, &set, NULL, &layout.set));
  const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, gpu.constant_bytes};
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                           .pSetLayouts = &layout.set, .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &constants};
  CHECK(vkCreatePipelineLayout(gpu.device, &info, NULL, &layout.pipeline));
  return layout;
}

static VkDescriptorSet CreateSet(Gpu gpu, Layout layout, const Step* step, const VkBuffer* buffers) {
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kMaxBindings},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kMaxBindings}};
  const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                           .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorSetCount = 1, .pSetLayouts = &layout.set};
  CHECK(vkCreateDescriptorPool(gpu.device, &pool, NULL, &allocation.descriptorPool));
  VkDescriptorSet set;
  CHECK(vkAllocateDescriptorSets(gpu.device, &allocation, &set));
  for (uint32_t binding = 0; binding < layout.bindings; ++binding) {
    const uint32_t bound = step->buffers[binding];
    const VkDescriptorBufferInfo whole = {.buffer = buffers[bound], .range = kBuffers[bound].size};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set,
                                        .dstBinding = binding, .descriptorCount = 1,
                                        .descriptorType = TypeOf(kPipelines[step->pipeline], binding),
                                        .pBufferInfo = &whole};
    vkUpdateDescriptorSets(gpu.device, 1, &write, 0, NULL);
  }
  return set;
}

static VkPipeline CreatePipeline(Gpu gpu, VkPipelineLayout layout, Pipeline shader) {
  CheckWidth(gpu, shader);
  const Bytes code = ReadFile(shader.file);
  const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size,
                                           .pCode = code.bytes};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
      .requiredSubgroupSize = shader.subgroup_size};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = shader.holds_subgroup_size ? &size : NULL,
                .flags = shader.full_subgroups ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT : 0,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = layout};
  CHECK(vkCreateShaderModule(gpu.device, &module, NULL, &info.stage.module));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void Barrier(VkCommandBuffer commands) {
  const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static VkCommandBuffer Record(Gpu gpu, const VkBuffer* buffers) {
  enum { kPipelineCount = COUNT(kPipelines) };
  Layout layouts[kPipelineCount];
  VkPipeline pipelines[kPipelineCount];
  for (size_t index = 0; index < kPipelineCount; ++index) {
    layouts[index] = CreateLayout(gpu, kPipelines[index]);
    pipelines[index] = CreatePipeline(gpu, layouts[index].pipeline, kPipelines[index]);
  }
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = gpu.family};
  VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &allocation.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(gpu.device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(commands, &begin));
  for (const Step* step = kSteps; step < kSteps + COUNT(kSteps); ++step) {
    const VkBuffer first = buffers[step->buffers[0]];
    const VkBufferCopy region = {.size = step->bytes};
    if (step->kind == kFill) vkCmdFillBuffer(commands, first, 0, step->bytes, step->words[0]);
    if (step->kind == kCopy) vkCmdCopyBuffer(commands, first, buffers[step->buffers[1]], 1, &region);
    if (step->kind == kBarrier) Barrier(commands);
    if (step->kind == kAddress) {
      const VkDeviceAddress address = AddressOf(gpu, first);
      vkCmdUpdateBuffer(commands, buffers[step->buffers[1]], step->bytes, sizeof address, &address);
    }
    if (step->kind != kDispatch) continue;
    uint32_t words[sizeof(step->words) / sizeof(uint32_t)];
    memcpy(words, step->words, sizeof words);
    for (size_t word = 0; word + 1 < COUNT(words); ++word) {
      if (!step->addresses[word]) continue;
      const VkDeviceAddress address = AddressOf(gpu, buffers[step->addresses[word] - 1]);
      memcpy(&words[word], &address, sizeof address);
    }
    const Layout layout = layouts[step->pipeline];
    const VkDescriptorSet set = CreateSet(gpu, layout, step, buffers);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines[step->pipeline]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout.pipeline, VK_SHADER_STAGE_COMPUTE_BIT, 0, gpu.constant_bytes, words);
    vkCmdDispatch(commands, step->groups[0], step->groups[1], step->groups[2]);
  }
  Barrier(commands);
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

static uint32_t WordAt(Output output, Bytes all, size_t index) {
  uint32_t word = 0;
  memcpy(&word, (const char*)all.bytes + index * output.word_bytes, output.word_bytes);
  return word;
}

// The sign of a float's zero doesn't count. `allowed` says how far off each may be.
static int IsRight(Output output, Bytes expected, Bytes contents, Bytes allowed, size_t element) {
  for (uint32_t word = 0; word < output.words; ++word) {
    const size_t at = element * output.words + word;
    const uint32_t right = WordAt(output, expected, at), actual = WordAt(output, contents, at);
    const float most = at < allowed.size / sizeof most ? ((const float*)allowed.bytes)[at] : 0;
    float one, other;
    memcpy(&one, &right, sizeof one);
    memcpy(&other, &actual, sizeof other);
    const int is_near =
        output.word_bytes == 2 ? !((right | actual) & 0x7fff) : one - other <= most && other - one <= most;
    if (right != actual && !(is_near && output.floats >> word & 1)) return 0;
  }
  return 1;
}

static void PrintElement(const char* lead, Output output, Bytes all, size_t element) {
  printf("%s", lead);
  for (uint32_t word = 0; word < output.words; ++word) {
    printf(" 0x%0*" PRIx32, 2 * (int)output.word_bytes, WordAt(output, all, element * output.words + word));
  }
}

static size_t CountWrong(Output output, Bytes contents) {
  const Bytes exact = {0}, allowed = output.allowed ? ReadFile(output.allowed) : exact;
  const Bytes expected = ReadFile(output.expected);
  if (expected.size > contents.size) GiveUp("its buffer is too small for", output.expected);
  const size_t count = expected.size / output.word_bytes / output.words;
  size_t wrong = 0;
  for (size_t index = 0; index < count; ++index) {
    if (IsRight(output, expected, contents, allowed, index)) continue;
    if (++wrong > kShownElements) continue;
    printf("element %zu", index);
    PrintElement(": expected", output, expected, index);
    PrintElement(", actual", output, contents, index);
    printf("\n");
  }
  if (wrong) printf("WRONG: %zu of the %zu elements of %s\n", wrong, count, output.expected);
  free(expected.bytes);
  free(allowed.bytes);
  return wrong;
}

int main(int argc, char** argv) {
  const Gpu gpu = OpenDevice(ChooseDevice(argc > 1 ? argv[1] : NULL));
  enum { kBufferCount = COUNT(kBuffers) };
  VkBuffer buffers[kBufferCount];
  Bytes contents[kBufferCount];
  for (size_t index = 0; index < kBufferCount; ++index) {
    buffers[index] = CreateBuffer(gpu, kBuffers[index], &contents[index]);
  }

  const int crashes[] = {SIGSEGV, SIGILL, SIGFPE, SIGABRT};
  for (size_t index = 0; index < COUNT(crashes); ++index) signal(crashes[index], OnCrash);
  const VkCommandBuffer commands = Record(gpu, buffers);
  for (int run = 0; run < kRuns; ++run) {
    for (const Output* output = kOutputs; output < kOutputs + COUNT(kOutputs); ++output) {
      uint32_t* const words = contents[output->buffer].bytes;
      for (size_t index = 0; index < contents[output->buffer].size / sizeof *words; ++index) words[index] = kPoison;
    }
    Submit(gpu, commands);
    size_t wrong = 0;
    for (const Output* output = kOutputs; output < kOutputs + COUNT(kOutputs); ++output) {
      wrong += CountWrong(*output, contents[output->buffer]);
    }
    if (wrong) return kWrong;
  }
  printf("right, %d times in a row\n", kRuns);
  return kRight;
}
