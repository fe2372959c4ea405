// Runs the wasm build of containers.rs, with no imports, and prints what the native build prints.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
instance.exports.main(0, 0);
console.log(Buffer.from(instance.exports.memory.buffer).toString("latin1").match(/containers:[0-9a-f]+;/)[0]);
