// What a seat sees of a position. Nothing else reads one in order to show it.
import { viewOf } from "./secrets.js";

/** `piles` and `values` are by a cell's bit: its pieces from the bottom, and its variables that are
 * no longer as they started. `read` gives the value of another field, and `secret` what is unseen
 * of it. `position` and `unseen` are the viewer's view. */
export function sightOf(edition, truth, viewer = "all") {
  const { position, unseen } = viewOf(edition, truth, viewer);
  const bytes = new Uint8Array(position.buffer);

  function bits(start, size) {
    const span = bytes.subarray(start >> 3, (start + size + 7) >> 3);
    const held = span.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
    return BigInt.asUintN(size, held >> BigInt(start & 7));
  }
  const read = ({ start, size, low }, index = 0) => bits(start + index * size, size) + BigInt(low);
  const number = (field, index) => Number(read(field, index));
  const has = ({ start }, bit) => (bytes[(start + bit) >> 3] >> ((start + bit) & 7)) & 1;

  function pilesOn(bit) {
    const piles = edition.layers.flatMap(({ planes, counters }, layer) => {
      const count = counters ? number(counters, bit) : planes.filter((p) => has(p, bit)).length;
      return count ? [{ layer, count }] : [];
    });
    const { stacks } = edition;
    for (let level = 0; stacks && level < number(stacks.heights, bit); level++) {
      const layer = stacks.layers[number(stacks.pieces, bit * stacks.capacity + level) - 1];
      if (level && piles.at(-1).layer === layer) piles.at(-1).count += 1;
      else piles.push({ layer, count: 1 });
    }
    return piles;
  }

  const valuesOn = (bit) =>
    edition.cellVariables
      .map((each) => ({ ...each, held: (each.isSet ? has : number)(each.field, bit) }))
      .filter(({ held, starts }) => held !== starts[bit]);

  const byBit = (find) => new Map(edition.cells.map(({ bit }) => [bit, find(bit)]));
  const secret = (kind, { start }) =>
    unseen.find((each) => each.kind === kind && each.slots[0].field.start === start);
  return { position, unseen, secret, read, piles: byBit(pilesOn), values: byBit(valuesOn) };
}
