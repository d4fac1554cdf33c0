{# How an example reaches its elements. A buffer has one view: of four words at a time, or of elements. #}
{% set source = "outputs" if in_place else "inputs" %}
{% set scalar = type[:3] %}
{% if reads_words %}
fn {{name}}_read_words(index: u32) -> vec4u { return {{source}}[index]; }
{% if type == "f16" %}
fn {{name}}_read(index: u32) -> f16 { return f16(unpack2x16float({{source}}[index / 8u][index / 2u % 4u])[index % 2u]); }
{% elif type == "u32" %}
fn {{name}}_read(index: u32) -> u32 { return {{source}}[index / 4u][index % 4u]; }
{% elif words == 1 %}
fn {{name}}_read(index: u32) -> {{type}} { return bitcast<{{type}}>({{source}}[index / 4u][index % 4u]); }
{% else %}
fn read_part(at: u32) -> {{scalar}} { return bitcast<{{scalar}}>({{source}}[at / 4u][at % 4u]); }
{% endif %}
{% elif type == "f32x3" %}
// An array of vec3f would have gaps, so the buffers hold floats.
fn read_part(at: u32) -> f32 { return {{source}}[at]; }
{% else %}
fn {{name}}_read(index: u32) -> {{element}} { return {{source}}[index]; }
{% endif %}
{% if type == "f32x3" or (reads_words and words > 1) %}
fn {{name}}_read(index: u32) -> {{element}} {
    let at = {{words}}u * index;
    return {{element}}(read_part(at){% for i in range(1, words) %}, read_part(at + {{i}}u){% endfor %});
}
{% endif %}

{% if writes_words %}
fn {{name}}_write_words(index: u32, words: vec4u) { outputs[index] = words; }
// The elements of four words all belong to one invocation.
{% if type == "f16" %}
fn {{name}}_write(index: u32, value: f16) {
    let word = outputs[index / 8u][index / 2u % 4u];
    outputs[index / 8u][index / 2u % 4u] = insertBits(word, pack2x16float(vec2f(f32(value))), index % 2u * 16u, 16u);
}
{% elif type == "u32" %}
fn {{name}}_write(index: u32, value: u32) { outputs[index / 4u][index % 4u] = value; }
{% elif words == 1 %}
fn {{name}}_write(index: u32, value: {{type}}) { outputs[index / 4u][index % 4u] = bitcast<u32>(value); }
{% else %}
fn write_part(at: u32, part: {{scalar}}) { outputs[at / 4u][at % 4u] = bitcast<u32>(part); }
{% endif %}
{% elif type == "f32x3" %}
fn write_part(at: u32, part: f32) { outputs[at] = part; }
{% else %}
fn {{name}}_write(index: u32, value: {{ "u32" if indices else element }}) { outputs[index] = value; }
{% endif %}
{% if type == "f32x3" or (writes_words and words > 1) %}
fn {{name}}_write(index: u32, value: {{element}}) {
{% for i in range(words) %}
    write_part({{words}}u * index + {{i}}u, value[{{i}}]);
{% endfor %}
}
{% endif %}

{% if heads == "bits" %}
fn {{name}}_read_heads(word: u32) -> u32 { return head_bits[word]; }

{% elif heads == "offsets" %}
fn {{name}}_read_offset(segment: u32) -> u32 { return offsets[segment]; }
fn {{name}}_segment_count() -> u32 { return constants.segments; }

{% elif heads == "keys" %}
fn {{name}}_read_key(index: u32) -> u32 { return keys[index]; }

{% elif heads == "rows" %}
fn {{name}}_row_length() -> u32 { return constants.row_length; }

{% endif %}
