// Joins a game's kernels and some restricted Python in one memory, as a linker would have.
import { fromHex } from "./cargo.js";

const STACK = 8 * 2 ** 20;
const PAGE = 2 ** 16;
const ALIGN = 64;

/** Gives the `kernels`, an array of words for each of `sizes`, and for each of `names` a function.
 * Its `fields` are the arrays of its leading arguments, and it takes the others. */
export async function assemble({ modules, bound, called }, names, sizes = {}) {
  let end = 0;
  function claim(bytes) {
    const start = end;
    end += Math.ceil(bytes / ALIGN) * ALIGN;
    return start;
  }
  claim(2 * modules.kernels.length + STACK); // their constants come first
  const stack = new WebAssembly.Global({ value: "i32", mutable: true }, end);
  const plans = names.map((name) => {
    const placed = bound[name].map((fields) =>
      fields.map((field) => ({ ...field, at: claim(field.size ?? 0) })),
    );
    const block = placed.flat().flatMap(({ word, at, shape }) => (shape ? [at, ...shape] : [word]));
    return { name, placed, block: [0, ...block].map(BigInt), at: claim(8 + 8 * block.length) };
  });
  const arrays = Object.entries(sizes).map(([name, words]) => [name, claim(8 * words), words]);

  const memory = new WebAssembly.Memory({ initial: Math.ceil(end / PAGE) });
  const table = new WebAssembly.Table({ initial: 1 + called.length, element: "anyfunc" });
  const env = { __linear_memory: memory, __indirect_function_table: table, __stack_pointer: stack };
  const load = async (name) => (await WebAssembly.instantiate(modules[name], { env })).instance;
  const { buffer } = memory;
  const machine = { kernels: (await load("kernels")).exports };
  called.forEach((name, index) => table.set(1 + index, machine.kernels[name] ?? null));
  for (const [name, at, words] of arrays) machine[name] = new BigInt64Array(buffer, at, words);

  function lay({ name, type, at, size, hex }) {
    new Uint8Array(buffer).set(fromHex(hex), at);
    return [name, new (type === "float" ? Float64Array : BigInt64Array)(buffer, at, size >> 3)];
  }
  for (const { name, placed, block, at } of plans) {
    const { run } = (await load(name)).exports;
    new BigInt64Array(buffer, at).set(block);
    machine[name] = (...numbers) => Number(run(at, ...numbers.map(BigInt)));
    machine[name].fields = placed.map((fields) =>
      Object.fromEntries(fields.filter((field) => field.shape).map(lay)),
    );
  }
  return machine;
}
