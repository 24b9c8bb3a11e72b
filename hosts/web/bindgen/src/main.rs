//! Runs wasm-bindgen and wasm-opt on the built modules, and compresses the main one and the planner's with LZMA.

use std::io::Write;
use std::process::Command;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Outcome<()> {
    let [_, built, folder, optimiser] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: clamber-bindgen BUILT_FOLDER FOLDER WASM_OPT".into());
    };
    bind(&format!("{built}/clamber_unpack.wasm"), folder, "unpack", optimiser)?;
    let (main, routes) = std::thread::scope(|scope| {
        let routes = scope.spawn(|| {
            let path = format!("{folder}/routes_bg.wasm");
            optimise(&format!("{built}/clamber_web_routes.wasm"), &path, optimiser, &["-O1", "--strip-debug"])?;
            compress(&path)
        });
        (
            bind(&format!("{built}/clamber_web.wasm"), folder, "raw", optimiser).and_then(|path| compress(&path)),
            routes.join(),
        )
    });
    main.and(routes.map_err(|_| "the routes' thread panicked")?)
}

fn compress(path: &str) -> Outcome<()> {
    let module = std::fs::read(path)?;
    let mut options = lzma_rust2::LzmaOptions::with_preset(9);
    // pb = 0, as WebAssembly code is not aligned. The dictionary need be no longer than the module.
    (options.lc, options.pb, options.dict_size) = (4, 0, module.len().try_into()?);
    let mut writer = lzma_rust2::LzmaWriter::new_use_header(Vec::new(), &options, Some(module.len() as u64))?;
    writer.write_all(&module)?;
    Ok(std::fs::write(format!("{path}.lzma"), writer.finish()?)?)
}

/// Writes the JavaScript glue and types, and returns the path of the optimised module.
fn bind(module: &str, folder: &str, name: &str, optimiser: &str) -> Outcome<String> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?;

    let path = format!("{folder}/{name}_bg.wasm");
    // More inlining leaves fewer repeats for LZMA to find.
    optimise(&path, &path, optimiser, &["-Oz", "--one-caller-inline-max-function-size=20"]).map(|()| path)
}

fn optimise(from: &str, to: &str, optimiser: &str, options: &[&str]) -> Outcome<()> {
    let features = ["bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue", "simd"];
    let flags = features.map(|feature| format!("--enable-{feature}"));
    let status = Command::new(optimiser).args(options).args([from, "-o", to]).args(flags).status()?;
    if status.success() { Ok(()) } else { Err("wasm-opt failed".into()) }
}
