{# A struct and an operator for the user to replace, in any of the languages. #}
{% if type == "struct" %}
// Put your own struct and operator in place of these.
struct Item {
    uint words[{{words}}];
};

Item no_item() {
    Item item;
    for (uint i = 0u; i < {{words}}u; ++i) item.words[i] = 0u;
    return item;
}

{% if commutes %}
// The greatest value of each word.
Item combine_items(Item a, Item b) {
    for (uint i = 0u; i < {{words}}u; ++i) a.words[i] = max(a.words[i], b.words[i]);
    return a;
}
{% else %}
// The latest value of each word that isn't 0.
Item combine_items(Item a, Item b) {
    for (uint i = 0u; i < {{words}}u; ++i) a.words[i] = b.words[i] + a.words[i] * uint(b.words[i] == 0u);
    return a;
}
{% endif %}

void pack_item(Item item, out uint words[{{words}}]) { words = item.words; }

Item unpack_item(uint words[{{words}}]) {
    Item item;
    item.words = words;
    return item;
}

#define SGB_STRUCT_TYPE Item
#define SGB_IDENTITY no_item()
#define SGB_COMBINE(a, b) combine_items(a, b)
#define SGB_PACK(value, words) pack_item(value, words)
#define SGB_UNPACK(words) unpack_item(words)

{% endif %}
