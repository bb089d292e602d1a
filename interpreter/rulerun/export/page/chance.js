// The generator of engine/rng.py, so that a seed throws the same dice here as in Python.

const [INCREMENT, SCRAMBLE] = [0xa0761d6478bd642fn, 0xe7037ed1a0b428dbn];

function draw(state) {
  const counter = BigInt.asUintN(64, state + INCREMENT);
  const product = counter * (counter ^ SCRAMBLE);
  return (product >> 64n) ^ BigInt.asUintN(64, product);
}

/** The move that a seed gives after `made` others, by the odds of the dice or else evenly. */
export function randomMove(moves, seed, made) {
  const total = moves.reduce((sum, move) => sum + move.weight, 0);
  const state = draw(draw(BigInt(seed))) + BigInt(made) * INCREMENT;
  let ticket = Number((draw(state) * BigInt(total)) >> 64n);
  return moves.find((move) => (ticket -= move.weight) < 0);
}
