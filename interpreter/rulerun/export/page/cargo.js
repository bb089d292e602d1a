// Unpacks what the page carries, and what a link does.

export const fromBase64 = (text) => Uint8Array.from(atob(text), (sign) => sign.charCodeAt(0));

export const fromHex = (text) =>
  Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** Throws a `RangeError` past `most` bytes. */
export async function through(stream, bytes, most = Infinity) {
  const reader = new Response(bytes).body.pipeThrough(stream).getReader();
  const chunks = [];
  for (let size = 0, read; !(read = await reader.read()).done; chunks.push(read.value)) {
    if ((size += read.value.length) > most) throw new RangeError();
  }
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  chunks.reduce((start, chunk) => (whole.set(chunk, start), start + chunk.length), 0);
  return whole;
}

export const unpack = (text) => through(new DecompressionStream("gzip"), fromBase64(text));

export const unpackText = async (text) => new TextDecoder().decode(await unpack(text));

/** One setting of the game, with its WebAssembly as `modules`. */
export async function unpackEdition(cargo, { data, modules }) {
  const edition = { ...JSON.parse(await unpackText(data)), modules: {} };
  for (const [name, place] of Object.entries(modules)) {
    edition.modules[name] = await unpack(cargo.modules[place]);
  }
  return edition;
}
