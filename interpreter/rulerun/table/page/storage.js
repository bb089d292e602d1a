// The browser's memory, which may be full, switched off, or hold something older.

export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(key));
  } catch {
    return null;
  }
}

/** Keeps a value, or forgets it if it is null. Says whether that worked. */
export function remember(store, key, value) {
  try {
    if (value === null) window[store].removeItem(key);
    else window[store].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The keys that begin with some text. */
export function keysFrom(store, prefix) {
  try {
    return Object.keys(window[store]).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}
