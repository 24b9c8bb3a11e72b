//! The manual's code is compiled as doctests. This keeps the README's copy of the quickstart in sync.

#[test]
fn the_readme_shows_the_quickstart_example() {
    let text = |file: &str| file.replace('\r', "");
    assert!(text(include_str!("../../../README.md")).contains(&text(include_str!("../../../examples/quickstart.rs"))));
}
