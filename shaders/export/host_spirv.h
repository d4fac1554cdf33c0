{# The end of a host's header. #}
#undef SGB_CLEAR_{{name}}

static inline const uint32_t* {{name}}_spirv(size_t* bytes) {
    static const uint32_t words[] = {
{% for row in spirv %}
        {{row}}
{% endfor %}
    };
    *bytes = sizeof words;
    return words;
}

#endif
