// Times an export and its case's own kernel in turn, with the export's test program around both.
// It is built beside an export named `scan`, and takes the path of the case's SPIR-V.
#include <stdio.h>
#include <vulkan/vulkan.h>

// While it has code, that takes the place of the export's.
static VkShaderModuleCreateInfo replacement = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};

static VkResult CreateModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                             const VkAllocationCallbacks* allocator, VkShaderModule* module) {
    return vkCreateShaderModule(device, replacement.pCode ? &replacement : info, allocator, module);
}

#define vkCreateShaderModule CreateModule
#define main TestMain
#include "./scan_test.c"  // NOLINT(build/include): its functions are static
#undef main

int main(int argc, char** argv) {
    static uint32_t words[1 << 18];
    FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) GiveUp("the argument is a SPIR-V file");
    replacement.codeSize = fread(words, 1, sizeof words, file);
    fclose(file);

    // The pipeline for pushed counts has specialization constant 0 off, and so has none of the harness's hooks.
    const Gpu gpu = OpenDevice(ChooseDevice(NULL));
    uint64_t of_case[kPlaces], of_export[kPlaces];
    for (uint32_t place = 0; place < kPlaces; ++place) {
        replacement.pCode = words;
        of_case[place] = TimeInNewPlace(&gpu);
        replacement.pCode = NULL;
        of_export[place] = TimeInNewPlace(&gpu);
    }
    printf("%f %f\n", MiddleMean(of_case, kPlaces) / 1e3, MiddleMean(of_export, kPlaces) / 1e3);
    return kRight;
}
