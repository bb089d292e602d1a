// Runs a search in WebAssembly: node run_search.mjs FOLDER BLOCK SIMULATIONS
// The folder has kernels.wasm, search.wasm and the memory, which is written back.
import { readFileSync, writeFileSync } from "node:fs";

const [folder, block, simulations] = process.argv.slice(2);
const image = readFileSync(`${folder}/memory`);
const memory = new WebAssembly.Memory({ initial: Math.ceil(image.length / 65536) });
new Uint8Array(memory.buffer).set(image);
const table = new WebAssembly.Table({ initial: 5, element: "anyfunc" });

// What a linker would have supplied.
const env = {
  __linear_memory: memory,
  __indirect_function_table: table,
  __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, Number(block)),
  __multi3(address, low, high, otherLow, otherHigh) {
    const wide = (below, above) => BigInt.asUintN(64, below) | (above << 64n);
    const product = wide(low, high) * wide(otherLow, otherHigh);
    new BigUint64Array(memory.buffer, address, 2).set([product, product >> 64n]);
  },
};
const load = (name) =>
  new WebAssembly.Instance(new WebAssembly.Module(readFileSync(`${folder}/${name}.wasm`)), { env });

const kernels = load("kernels").exports;
["moves", "count", "apply", "playout"].forEach((name, i) => table.set(i + 1, kernels[name]));
process.exitCode = Number(load("search").exports.run(Number(block), BigInt(simulations), 1n << 62n));
writeFileSync(`${folder}/memory`, new Uint8Array(memory.buffer));
