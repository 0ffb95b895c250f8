// The link that `mastic serve` prints holds a key in its fragment, which browsers never send. The
// key is kept in localStorage, since a cookie would also go to every other port of the host.

import { createStore } from "../store";

const PREFIX = "#key=";
const ITEM = "mastic.key";

export const secretKey = createStore(localStorage.getItem(ITEM));

function takeKeyFromLink(): void {
  if (!location.hash.startsWith(PREFIX)) return;
  const key = location.hash.slice(PREFIX.length);
  localStorage.setItem(ITEM, key);
  history.replaceState(null, "", "#/jobs");
  secretKey.set(key);
}

export function forgetKey(): void {
  localStorage.removeItem(ITEM);
  secretKey.set(null);
}

takeKeyFromLink();
addEventListener("hashchange", takeKeyFromLink);
// A tab with unsaved work goes on once the link is opened in another.
addEventListener("storage", () => secretKey.set(localStorage.getItem(ITEM)));
