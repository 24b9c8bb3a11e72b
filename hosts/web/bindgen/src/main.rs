//! Writes a module's JavaScript glue and types, and the module itself gzipped.

use std::num::NonZero;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: clamber-bindgen MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("raw").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?;

    // Zopfli's gzip is 4% smaller than zlib's, and a browser reads both. More iterations gain next to nothing.
    let options = zopfli::Options { iteration_count: NonZero::<u64>::MIN, ..Default::default() };
    let (module, mut gzipped) = (std::fs::read(format!("{folder}/raw_bg.wasm"))?, Vec::new());
    zopfli::compress(options, zopfli::Format::Gzip, &module[..], &mut gzipped)?;
    Ok(std::fs::write(format!("{folder}/raw_bg.wasm.gz"), gzipped)?)
}
