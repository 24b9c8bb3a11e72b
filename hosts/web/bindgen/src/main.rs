//! Writes a module's JavaScript glue and types, and the module itself optimised and gzipped.

use std::num::NonZero;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, optimiser] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: clamber-bindgen MODULE.wasm FOLDER WASM_OPT".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("raw").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?;

    let path = format!("{folder}/raw_bg.wasm");
    let features = ["bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue", "simd"];
    let flags = features.map(|feature| format!("--enable-{feature}"));
    // Inlining more than that leaves fewer repeats for gzip to find.
    if !Command::new(optimiser)
        .args(["-Oz", "--one-caller-inline-max-function-size=20", &path, "-o", &path])
        .args(flags)
        .status()?
        .success()
    {
        return Err("wasm-opt failed".into());
    }

    // Zopfli's gzip is 4% smaller than zlib's, and a browser reads both. More blocks help, but not more iterations.
    let options =
        zopfli::Options { iteration_count: NonZero::<u64>::MIN, maximum_block_splits: 100, ..Default::default() };
    let (module, mut gzipped) = (std::fs::read(&path)?, Vec::new());
    zopfli::compress(options, zopfli::Format::Gzip, &module[..], &mut gzipped)?;
    Ok(std::fs::write(format!("{folder}/raw_bg.wasm.gz"), gzipped)?)
}
