{% if type == "u64" %}
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
{% elif type in ["u16", "f16"] %}
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_{{ "int16" if type == "u16" else "float16" }} : require
{% endif %}
