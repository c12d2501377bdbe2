// What outlasts a reload of the page. Tabs share it.

import { redraw } from "./frame.js";

/** @type {Map<string, any>} */
const known = new Map();

export const storage = { hasFailed: false };

/** @type {(key: string) => any} */
export function recall(key) {
  if (!known.has(key)) {
    try {
      known.set(key, JSON.parse(localStorage.getItem(key) ?? "null"));
    } catch {
      known.set(key, null);
    }
  }
  return known.get(key);
}

/** Null forgets.
 * @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  known.set(key, value);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    storage.hasFailed = true;
  }
}

addEventListener("storage", ({ key }) => {
  known.delete(key ?? "");
  redraw();
});

addEventListener("beforeunload", (event) => storage.hasFailed && event.preventDefault());
