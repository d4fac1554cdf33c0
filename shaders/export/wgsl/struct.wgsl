{# A struct and an operator for the user to replace. #}
{% if type == "struct" %}
// Put your own struct and operator in place of these.
struct {{element}} {
    words: array<u32, {{words}}>,
}

fn {{name}}_no_item() -> {{element}} { return {{element}}(); }

{% if commutes %}
// The greatest value of each word.
{% else %}
// The latest value of each word that isn't 0.
{% endif %}
fn {{name}}_combine(a: {{element}}, b: {{element}}) -> {{element}} {
    var both = a;
{% for i in range(words) %}
{% if commutes %}
    both.words[{{i}}] = max(a.words[{{i}}], b.words[{{i}}]);
{% else %}
    both.words[{{i}}] = select(b.words[{{i}}], a.words[{{i}}], b.words[{{i}}] == 0u);
{% endif %}
{% endfor %}
    return both;
}

fn {{name}}_pack(item: {{element}}) -> array<u32, {{words}}> { return item.words; }
fn {{name}}_unpack(words: array<u32, {{words}}>) -> {{element}} { return {{element}}(words); }

{% endif %}
