// Who sees what, as core/secrets.py has it, for packed positions.

const joined = (words) => words.reduceRight((high, w) => (high << 64n) | BigInt.asUintN(64, w), 0n);
const split = (packed, { length }) =>
  BigInt64Array.from({ length }, (_, at) => packed >> BigInt(64 * at));
const ones = (size) => (1n << BigInt(size)) - 1n;
const ofSet = (bits) => bits.toString(2).replaceAll("0", "").length;

const read = (packed, { start, size, low }) =>
  ((packed >> BigInt(start)) & ones(size)) + BigInt(low);
const written = (packed, { start, size, low }, value) =>
  (packed & ~(ones(size) << BigInt(start))) | ((value - BigInt(low)) << BigInt(start));

/** The seats that must all see a thing for it to be shown: with no `viewer`, every one. */
const watchersOf = ({ game }, viewer) =>
  game.players.map((_, seat) => seat).filter((seat) => viewer === null || seat === viewer);

/** The `position` with all that is hidden blank, and how much of each secret is `unseen`. */
export function viewOf(edition, position, viewer) {
  if (viewer === "all" || !edition.secrets.length) return { position, unseen: [] };
  const [truth, watchers] = [joined(position), watchersOf(edition, viewer)];
  let seen = truth;

  function hiddenFrom({ seers, bits, shown, shownTo }, seat) {
    if (((BigInt(seers) | (shownTo ? read(truth, shownTo) : 0n)) >> BigInt(seat)) & 1n) return 0n;
    return BigInt(bits) & ~(shown.length ? read(truth, shown[seat]) : 0n);
  }

  /** Says how much it took. */
  function blank({ field, shape, length, start }, hidden, kind) {
    if (shape === "set" && kind !== "variable") {
      const held = read(seen, field);
      seen = written(seen, field, held & ~hidden);
      return ofSet(held & hidden);
    }
    let taken = 0n;
    for (let index = 0; index < length; index++) {
      if (shape === "counters" && !((hidden >> BigInt(index)) & 1n)) continue;
      const part = { ...field, start: field.start + index * field.size };
      taken += read(seen, part) - BigInt(start);
      seen = written(seen, part, BigInt(start));
    }
    return shape === "counters" ? Number(taken) : 0;
  }

  const unseen = edition.secrets.map((secret) => {
    const hidden = watchers.reduce((bits, seat) => bits | hiddenFrom(secret, seat), 0n);
    let count = 0;
    for (const slot of hidden ? secret.slots : []) {
      count += blank(slot, hidden, secret.kind) * slot.isCounted;
    }
    return { ...secret, count: secret.kind === "variable" ? Number(hidden !== 0n) : count };
  });
  return { position: split(seen, position), unseen };
}

/** A position that a view could be of, as far as cards go: the hidden ones fill their piles. */
export function supposed({ deck, piles }, { position, unseen }) {
  let packed = joined(position);
  const open = piles.reduce((cards, field) => cards | read(packed, field), 0n);
  const free = deck.map(([bit]) => BigInt(bit)).filter((bit) => !((open >> bit) & 1n));
  free.sort((a, b) => Number(a - b));
  for (const { slots, count } of unseen.filter(({ kind }) => kind === "pile")) {
    const [{ field }] = slots;
    const held = free.splice(0, count).reduce((cards, bit) => cards | (1n << bit), 0n);
    packed = written(packed, field, read(packed, field) | held);
  }
  return split(packed, position);
}

/** A move's text, with `?` for each choice that is not seen. */
export function seenMove(edition, stage, { text, action, values }, viewer) {
  const { seers } = stage.actions[action];
  if (viewer === "all" || !seers.length) return text;
  const isByReceiver = seers.length > 1;
  const seats = seers[isByReceiver ? values[0] : 0];
  if (watchersOf(edition, viewer).every((seat) => (seats >> seat) & 1)) return text;
  const words = text.split(" ").slice(0, 1 + isByReceiver);
  return [...words, ...values.slice(words.length - 1).map(() => "?")].join(" ");
}
