// Relative addresses let any folder of any host serve it. three.js and the WebAssembly are each one large module.
export default { base: "./", logLevel: "warn", build: { chunkSizeWarningLimit: 3000 } };
