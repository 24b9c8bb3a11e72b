//! The header and the C# declarations are generated. `CLAMBER_REGENERATE=1` rewrites them.

use std::path::Path;

/// The Unity players that link a native plug-in into the program, where its library's name is `__Internal`.
const STATICALLY_LINKED: &str = "(UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR";

fn assert_current(committed: &str, generate: impl FnOnce(&Path)) {
    let (committed, fresh) =
        (Path::new(committed), Path::new(env!("CARGO_TARGET_TMPDIR")).join(Path::new(committed).file_name().unwrap()));
    generate(&fresh);
    if std::env::var_os("CLAMBER_REGENERATE").is_some() {
        std::fs::copy(&fresh, committed).unwrap();
    }
    let [old, new] = [committed, &fresh].map(|path| std::fs::read_to_string(path).unwrap());
    assert!(old.lines().eq(new.lines()), "{committed:?} is stale: run `CLAMBER_REGENERATE=1 cargo test -p clamber-c`");
}

#[test]
fn the_header_is_current() {
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_file("cbindgen.toml").unwrap());
    assert_current("include/clamber.h", |path| {
        _ = builder.with_src("src/lib.rs").generate().unwrap().write_to_file(path)
    });
}

#[test]
fn the_csharp_declarations_are_current() {
    let mut sources: Vec<_> = std::fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.sort();
    let enums = std::fs::read_to_string("src/codes.rs").unwrap();
    let enums =
        enums.lines().filter_map(|line| Some(line.strip_prefix("pub enum ")?.trim_end_matches(" {").to_owned()));
    let builder =
        sources.iter().fold(csbindgen::Builder::default(), |builder, source| builder.input_extern_file(source));
    let builder = builder
        .always_included_types(enums)
        .csharp_namespace("Clamber")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("clamber_c")
        .csharp_dll_name_if(STATICALLY_LINKED, "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false);
    assert_current("csharp/Native.cs", |path| {
        builder.generate_csharp_file(path).unwrap();
        let generated = std::fs::read_to_string(path).unwrap();
        std::fs::write(path, generated.lines().map(|line| unrolled(line) + "\n").collect::<String>()).unwrap();
    });
}

/// C# has no fixed array of structs, and the generator gives one the wrong size. Each item becomes a field.
fn unrolled(line: &str) -> String {
    let Some((indent, array)) = line.split_once("public fixed byte/* ") else { return line.into() };
    let (item, declared) = (array.split_once(',').unwrap().0, array.split_once("*/ ").unwrap().1);
    let (name, length) = declared.trim_end_matches("];").split_once('[').unwrap();
    let fields: Vec<_> = (0..length.parse().unwrap()).map(|index: u32| format!("{name}_{index}")).collect();
    format!("{indent}public {item} {};", fields.join(", "))
}
