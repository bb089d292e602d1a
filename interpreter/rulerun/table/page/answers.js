// What a host answers. A call never throws: whatever went wrong is in the answer's `error`.

/** What went wrong, in a sentence. */
export function cause({ error, problems }) {
  return problems?.length ? `The rules have an error: ${problems[0].message}` : error;
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
