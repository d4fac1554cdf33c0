{# How an example reaches its elements, in any of the languages. #}
{% set source = "outputs" if in_place else "inputs" %}
{% if type == "f32x3" %}
// An array of {{element}} would have gaps, so the buffers hold floats.
#define SGB_READ(index) {{element}}({{source}}[3u * index], {{source}}[3u * index + 1u], {{source}}[3u * index + 2u])
#define SGB_WRITE(index, value) outputs[3u * index] = value.x; outputs[3u * index + 1u] = value.y; outputs[3u * index + 2u] = value.z
{% else %}
#define SGB_READ(index) {{source}}[index]
#define SGB_WRITE(index, value) outputs[index] = value
{% endif %}
{% if reads_words %}
#define SGB_READ_WORDS(index) {{ "output" if in_place else "input" }}_words[index]
{% endif %}
{% if writes_words %}
#define SGB_WRITE_WORDS(index, words) output_words[index] = words
{% endif %}
{% if heads == "bits" %}
#define SGB_READ_HEADS(word) head_bits[word]
{% elif heads == "offsets" %}
#define SGB_READ_OFFSET(segment) offsets[segment]
#define SGB_SEGMENT_COUNT constants.segments
{% elif heads == "keys" %}
#define SGB_READ_KEY(index) keys[index]
{% elif heads == "rows" %}
#define SGB_ROW_LENGTH constants.row_length
{% endif %}
