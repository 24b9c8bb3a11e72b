//! The testbed's scenarios, on `ParryWorld`.

use testbed::Setup;

fn setup() -> Setup {
    Setup::default()
}

testbed::scenario_tests!(setup);

#[test]
fn every_scenario_is_listed() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../testbed/src/scenarios");
    let list = std::fs::read_to_string(folder.join("list.rs")).unwrap();
    for file in std::fs::read_dir(folder).unwrap() {
        for line in std::fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            if let Some(name) = line.strip_prefix("pub fn ").and_then(|rest| rest.strip_suffix("(setup: Setup) {")) {
                assert!(list.split_whitespace().any(|listed| listed == name), "{name} is not in list.rs");
            }
        }
    }
}
