{# The elements of a scan's test, and its operator. #}
{% set scalar = "u32" if type == "struct" else type[:3] %}
{% set is_float = scalar[0] == "f" %}
typedef {{ {"u32": "uint32_t", "i32": "int32_t", "f32": "float", "u64": "uint64_t", "u16": "uint16_t", "f16": "float"}[scalar] }} Scalar;
enum { kComponents = {{ words if type == "struct" or "x" in type else 1 }} };
typedef struct {
    Scalar at[kComponents];
} Element;

// As a buffer holds it.
static void Store(void* buffer, size_t index, Element element) {
{% if type == "f16" %}
    // Every value is 0 or a normal half, or else the furthest one.
    uint32_t bits;
    memcpy(&bits, element.at, sizeof bits);
    const uint32_t size = bits & 0x7fffffff;
    ((uint16_t*)buffer)[index] = (uint16_t)((bits >> 16 & 0x8000) | (size ? (size >> 13) - (112 << 10) : 0));
{% else %}
    ((Element*)buffer)[index] = element;
{% endif %}
}

static Element Load(const void* buffer, size_t index) {
{% if type == "f16" %}
    const uint32_t half = ((const uint16_t*)buffer)[index], size = half & 0x7fff;
    const uint32_t bits = (half & 0x8000) << 16 | (size ? (size + (112 << 10)) << 13 : 0);
    Element element;
    memcpy(element.at, &bits, sizeof bits);
    return element;
{% else %}
    return ((const Element*)buffer)[index];
{% endif %}
}

// A component of element `index` of `count`. Every result is exact in any order, and keeps changing up to the end.
static Scalar MakeScalar(uint32_t index, uint32_t count) {
    const uint64_t high = Random();
    const uint64_t bits = high << 32 | Random();
    (void)index, (void)count;
{% if op in ["min", "max"] or commutes %}
{% set rank = "count - index" if op == "min" else "index" %}
{% if element_bytes == 2 %}
    return (Scalar)((uint64_t)({{rank}}) * 1900 / count + bits % 64);
{% else %}
    return (Scalar)({{rank}} + bits % 64);
{% endif %}
{% elif op == "custom" %}
    return high % (1u << index / 1000 % 16) ? 0 : (Scalar)bits;
{% elif op in ["and", "or"] %}
    return (Scalar){{ "~" if op == "and" }}((uint64_t)(high % count < 16) << bits % (8 * sizeof(Scalar)));
{% elif is_float and op == "mul" %}
    return bits & 1 ? 1.0f : -1.0f;
{% elif type == "f16" %}
    return high % count < 500 ? (float)(bits % 5) - 2.0f : 0.0f;
{% elif is_float and op == "plus" %}
    return (float)(bits % 15) - 7.0f;
{% elif is_float %}
    return 1.0f + (float)(bits % 0x800000) / 0x800000;
{% elif op in ["mul", "affine"] %}
    return (Scalar)(bits | 1);
{% else %}
    return (Scalar)bits;
{% endif %}
}

static Element MakeElement(uint32_t index, uint32_t count) {
    Element element;
    for (int c = 0; c < kComponents; ++c) element.at[c] = MakeScalar(index, count);
    return element;
}

{% if op != "compact" %}
{% if op == "custom" %}
// The example's operator. To test your own, put it here too.
{% endif %}
static Element Combine(Element first, Element second) {
{% if op == "affine" %}
    const Element both = { {first.at[0] * second.at[0], first.at[1] * second.at[0] + second.at[1]} };
    return both;
{% else %}
    for (int c = 0; c < kComponents; ++c) {
        const Scalar a = first.at[c], b = second.at[c];
{% if op in ["min", "max"] or commutes %}
        first.at[c] = a {{ "<" if op == "min" else ">" }} b ? a : b;
{% elif op == "custom" %}
        first.at[c] = b ? b : a;
{% elif is_float %}
        first.at[c] = a {{ "+" if op == "plus" else "*" }} b;
{% elif op == "ballot" %}
        first.at[c] = (Scalar)(a + (b & 1));
{% else %}
        first.at[c] = (Scalar)((uint64_t)a {{ {"plus": "+", "mul": "*", "and": "&", "or": "|", "xor": "^"}[op] }} (uint64_t)b);
{% endif %}
    }
    return first;
{% endif %}
}

static Element Identity(void) {
    Element element;
{% if op == "min" %}
    const Scalar each = {{ {"u32": "UINT32_MAX", "i32": "INT32_MAX", "f32": "0x1.fffffep127f", "u64": "UINT64_MAX", "u16": "UINT16_MAX", "f16": "65504.0f"}[scalar] }};
{% elif op == "max" %}
    const Scalar each = {{ {"i32": "INT32_MIN", "f32": "-0x1.fffffep127f", "f16": "-65504.0f"}[scalar] | default("0") }};
{% else %}
    const Scalar each = {{ "1" if op == "mul" else "(Scalar)~(Scalar)0" if op == "and" else "0" }};
{% endif %}
    for (int c = 0; c < kComponents; ++c) element.at[c] = each;
{% if op == "affine" %}
    element.at[0] = 1;
{% endif %}
    return element;
}
{% endif %}
