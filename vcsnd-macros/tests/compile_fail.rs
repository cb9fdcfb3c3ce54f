//! What rustc shows for each kind of mistake. After a deliberate change, run this with `TRYBUILD=overwrite`
//! and read the difference.

#[test]
fn each_mistake_is_reported_at_its_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
