use super::*;

/// The body of a function with these statements, on one line. naga must take it.
fn body(statements: &str) -> String {
    let source = format!(
        "groupshared uint bins[4];\n\
         void bump(inout uint count) {{ atomicAdd(bins[count], 1u); }}\n\
         void f(uint a, int b, uint4 v) {{\n{statements}\n}}"
    );
    let role = |name: &str| {
        if name == "f" {
            Role::Wanted
        } else {
            Role::Helper
        }
    };
    let text = translate(&source, role).unwrap();
    let module =
        naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut validator = naga::valid::Validator::new(Default::default(), Default::default());
    validator.validate(&module).unwrap();
    let (_, rest) = text.rsplit_once("v: vec4u) {").unwrap();
    let words: Vec<_> = rest.split_whitespace().collect();
    words[..words.len() - 1].join(" ")
}

#[test]
fn an_expression_keeps_the_meaning_that_it_has_in_c() {
    for (source, expected) in [
        ("a & 1u | a << 2 + b", "(a & 1u) | (a << u32(2 + b))"),
        ("a - (a - 1u) * (a / 2u)", "a - (a - 1u) * (a / 2u)"),
        ("a - (a - b)", "a - (a - u32(b))"),
        (
            "a < 3 || b > 0 && a != b",
            "u32(a < 3 || (b > 0 && a != u32(b)))",
        ),
        ("b ? a : 7", "select(7, a, bool(b))"),
        ("a & -a", "a & (~a + 1u)"),
        ("(v ^ a).y", "(v ^ vec4u(a)).y"),
        ("b >> 31", "u32(b >> 31)"),
        ("-1", "0xffffffffu"),
    ] {
        assert_eq!(
            body(&format!("const uint x = {source};")),
            format!("let x = {expected};")
        );
    }
}

#[test]
fn a_statement_gets_what_wgsl_needs_around_it() {
    for (source, expected) in [
        ("a += 2u; bump(a);", "var a = given_a; a += 2u; bump(&a);"),
        (
            "uint p[2]; bump(p[a]);",
            "var p: array<u32, 2>; var own_count = p[a]; bump(&own_count); p[a] = own_count;",
        ),
        (
            "uint i = a; bins[i++] += 2u;",
            "var i = a; atomicStore(&bins[i], atomicLoad(&bins[i]) + 2u); i++;",
        ),
        ("uint set = a;", "var set_ = a;"),
        ("if (2 > 1) return; bins[0] = a;", "return;"),
    ] {
        assert_eq!(body(source), expected);
    }
}

#[test]
fn a_loop_is_unrolled_where_its_passes_are_known() {
    let each = "{ const uint y = a + 4u * i; if (i != 1u) x ^= y; }";
    let unrolled = body(&format!(
        "uint x = 0u; [unroll] for (uint i = 0u; i < 3u; ++i) {each}"
    ));
    assert_eq!(
        unrolled,
        "var x = 0u; let y_0 = a; x ^= y_0; let y_1 = a + 4u; let y_2 = a + 8u; x ^= y_2;"
    );
    assert!(body("for (uint i = 0u; i < 3u; ++i) { if (a == i) break; }").starts_with("for ("));
    assert_eq!(
        body("[peel(1)] for (uint i = 0u; i < a; i += 2u) bins[i] = a;"),
        "var i = 0u; if i < a { atomicStore(&bins[i], a); i += 2u; } for (; i < a; i += 2u) { atomicStore(&bins[i], a); }"
    );
}

#[test]
fn what_it_cannot_translate_is_an_error() {
    let error = |source| translate(source, |_| Role::Wanted).unwrap_err();
    assert!(
        error("void f(uint n) { [unroll] for (uint i = 0u; i < n; ++i) {} }")
            .starts_with("in f: can't unroll")
    );
    assert!(error("void f() { uint x = (uint)1; }").starts_with("expected ;"));
    assert!(error("void f() {").starts_with("expected a word"));
}
