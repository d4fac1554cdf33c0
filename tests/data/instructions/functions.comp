// No scan: GLSL.std.450, matrices and doubles. A device may approximate, so each gets a few inputs and is rounded.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

uint near(float value) { return uint(int(round(value * 16.0 + 0.0371))); }
uint near(vec2 value) { return near(value.x) + 1021u * near(value.y); }
uint near(vec3 value) { return near(value.xy) + 3001u * near(value.z); }
uint near(vec4 value) { return near(value.xy) + 70001u * near(value.zw); }
uint near(mat3 value) { return near(value[0]) + 5u * near(value[1]) + 11u * near(value[2]); }
uint folded(uvec4 words) { return words.x + 3u * words.y + 5u * words.z + 7u * words.w; }

layout(constant_id = 0) const int rows = 3;
layout(constant_id = 1) const bool is_wide = true;
const int cells = is_wide ? (rows << 1) + rows % 2 : 1;

void custom_scan(inout uint items[ITEMS], uint lane) {
    const uint a = items[0], b = items[1];
    const float x = float(a % 7u) / 4.0 - 0.75, y = float(b % 5u) / 2.0 + 1.0;

    items[0] = near(vec4(sin(x), cos(y), tan(x), asin(x))) + 3u * near(vec4(acos(x), atan(y), atan(x, y), radians(60.0 * y))) +
        5u * near(vec4(sinh(x), cosh(x), tanh(y), degrees(x))) + 7u * near(vec4(asinh(y), acosh(y), atanh(x), smoothstep(-1.0, y, x))) +
        11u * near(vec4(exp(x), log(y), pow(y, x), inversesqrt(y))) + 13u * near(vec3(mod(y, 0.75), fma(x, y, x), mix(x, y, 0.25)));

    const vec3 u = vec3(x, y, 1.0), v = vec3(y, -0.5, x);
    items[1] = near(vec2(length(u), distance(u, v))) + 3u * near(cross(u, v)) + 5u * near(normalize(v)) + 7u * near(faceforward(u, v, u)) +
        11u * near(reflect(u, v)) + 13u * near(refract(normalize(u), normalize(v), y - 0.3));

    const mat3 square = mat3(vec3(4.0, x, y), vec3(x, 5.0, 1.0), vec3(-1.0, y, 8.0));
    const mat2x3 tall = mat2x3(u, v);
    mat4 large = mat4(square);
    large[b % 3u][3] = x;
    large[3][a % 3u] = 0.5;
    items[2] = near(square * u) + 3u * near(v * square) + 5u * near(tall * transpose(tall)) + 7u * near(u * tall) + 11u * near(tall * vec2(x, y)) +
        13u * near(outerProduct(u, v) * y) + 17u * near(outerProduct(u, vec2(x, y))[1]);
    items[3] = near(vec3(determinant(square), determinant(large), determinant(mat2(x, y, 1.0, 3.0)))) + 3u * near(inverse(square) * 32.0) +
        5u * near(inverse(large)[a % 4u] * 32.0) + 7u * near(inverse(mat2(y, x, 1.0, 3.0))[b % 2u]);

    const vec4 shares = vec4(x, y, x * 0.3, -y) * 0.9;
    items[4] = folded(uvec4(packUnorm4x8(shares), packSnorm4x8(shares), packUnorm2x16(shares.xz), packSnorm2x16(shares.zw))) +
        near(unpackUnorm4x8(a) * 255.0) + 3u * near(unpackSnorm4x8(a) * 127.0) + 5u * near(unpackUnorm2x16(b) * 65535.0 / 16.0) +
        7u * near(unpackSnorm2x16(b) * 32767.0 / 16.0);

    float whole;
    int power, high, low;
    const float fraction = modf(x * 5.0, whole), significand = frexp(float(a >> 8) * x, power);
    imulExtended(int(a), int(b), high, low);
    items[5] = folded(uvec4(near(fraction), near(whole), floatBitsToUint(significand + 2.0), power)) + uint(high) * 11u + uint(low);

    const double wide = double(a) * 1.5LF / double(b | 1u) + sqrt(double(b)) - floor(double(x));
    int wide_power;
    const double parts = frexp(packDouble2x32(uvec2(a, b >> 2 | 1u << 20)), wide_power);
    items[6] = folded(uvec4(unpackDouble2x32(wide), unpackDouble2x32(parts))) + uint(wide_power) + uint(uint64_t(wide)) +
        floatBitsToUint(float(wide)) + uint(subgroupAdd(double(a)) / 256.0LF) + uint(max(double(x), 0.25LF) < double(int(b)));

    uint table[cells];
    for (int at = 0; at < cells; ++at) table[at] = a >> at;
    const u8vec4 bytes = unpack8(a) * uint8_t(b) + uint8_t(3);
    items[7] = table[b % cells] + pack32(bytes) + uint(int16_t(a) >> 3) + uint(int8_t(b) / int8_t(3)) + near(float(float16_t(x) * float16_t(y)));
}
