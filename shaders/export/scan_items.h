{# The middle of an example for a subgroup or a workgroup, in any of the languages. #}
    {{element}} items[{{name}}_ITEMS];
    {{name}}_load(items, first, constants.count, lane);
{% if heads %}
    bool heads[{{name}}_ITEMS];
    {{name}}_load_heads(heads, first, constants.count, lane);
{% endif %}
{% if any_lanes %}
{% set part = ".words[0]" if type == "struct" else ".x" if "x" in type else "" %}
    // Any lanes may leave. The scan covers the items of those that stay.
    if (items[0]{{part}} == {{name}}_identity(){{part}}) return;
{% endif %}
    {{name}}_{{scope}}_scan(items, {{ "heads, " if heads }}lane);
    {{name}}_store(items, first, constants.count, lane);
