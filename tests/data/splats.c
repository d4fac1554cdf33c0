// Runs the C of docs/splats.md, which the test puts in create.c and frame.c, and checks the list that it gives.
#define main TestMain
#include "shaders/by_depth_test.c"
#undef main
#include "shaders/visible_host.h"

enum { splats = 3001 };

static VkDescriptorBufferInfo Range(const Gpu* gpu, VkDeviceSize bytes) { return MakeBuffer(gpu, bytes, 0).range; }

int main(void) {
    static uint32_t code[1 << 18];
    FILE* file = fopen("sort_splats.spv", "rb");
    const size_t code_bytes = fread(code, 1, sizeof code, file);
    const Gpu gpu = OpenDevice(ChooseDevice(NULL));
    const VkPhysicalDevice physical = gpu.physical;
    const VkDevice device = gpu.device;

    const Buffer flags_buffer = MakeBuffer(&gpu, visible_input_bytes(splats), 1);
    const Buffer order_buffer = MakeBuffer(&gpu, by_depth_values_bytes(splats), 1);
    const Buffer count_buffer = MakeBuffer(&gpu, 4, 1), scene_buffer = MakeBuffer(&gpu, 16 + 16 * splats, 1);
    const VkDescriptorBufferInfo flags = flags_buffer.range, order = order_buffer.range, scene = scene_buffer.range,
        visible_count = count_buffer.range, spare_order = Range(&gpu, by_depth_values_bytes(splats)),
        depths = Range(&gpu, by_depth_input_bytes(splats)), spare_depths = Range(&gpu, by_depth_input_bytes(splats)),
        cull_state = Range(&gpu, visible_state_bytes(splats)), sort_state = Range(&gpu, by_depth_state_bytes(splats));

    VkCommandBuffer setup_commands = Begin(&gpu);
#include "create.c"
    CHECK(vkEndCommandBuffer(setup_commands));
    Submit(&gpu, setup_commands);
    VkCommandBuffer commands = Begin(&gpu);
#include "frame.c"
    CHECK(vkEndCommandBuffer(commands));

    // The camera looks along z, and then the other way. Depths are whole numbers of either sign, so many are equal.
    uint32_t* is_visible = flags_buffer.mapped;
    float (*rows)[4] = scene_buffer.mapped;
    for (uint32_t frame = 0; frame < 4; ++frame) {
        const float way = frame % 2 ? -1.0f : 1.0f;
        memcpy(rows[0], (float[4]){0, 0, way, 0.5f}, sizeof *rows);
        for (uint32_t i = 0; i < splats; ++i) {
            memcpy(rows[1 + i], (float[4]){1, 2, (float)(Random() % 200) - 50, 9}, sizeof *rows);
            is_visible[i] = Random() % 3 < frame;
        }
        Submit(&gpu, commands);
        uint32_t count = 0;
        for (int depth = 200; depth >= -200; --depth) {
            for (uint32_t i = 0; i < splats; ++i) {
                if (!is_visible[i] || way * rows[1 + i][2] != (float)depth) continue;
                Compare("splat", count, splats, ((uint32_t*)order_buffer.mapped)[count], i);
                ++count;
            }
        }
        Compare("count", 0, splats, *(uint32_t*)count_buffer.mapped, count);
    }
    printf("the splats are in order\n");
    return kRight;
}
