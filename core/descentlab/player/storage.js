// The browser's copy of what a Lab wants kept. A key that starts with "tab:" is this tab's own.

const PREFIX = "descentlab:";

/** A browser may refuse storage, as in a frame from another site, or have no room left. */
function attempt(use) {
  try {
    use();
  } catch {
    // The copy in memory still serves until the page is closed.
  }
}

export class BrowserStorage {
  items = {};

  /** `changed` gets the items that another tab has written. */
  constructor(changed) {
    attempt(() => {
      for (const [key, text] of [localStorage, sessionStorage].flatMap(Object.entries)) {
        if (key.startsWith(PREFIX)) this.items[key.slice(PREFIX.length)] = text;
      }
    });
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(PREFIX) || key.startsWith(`${PREFIX}tab:`)) return;
      const item = { [key.slice(PREFIX.length)]: newValue ?? "" };
      Object.assign(this.items, item);
      changed(item);
    });
  }

  write(items) {
    Object.assign(this.items, items);
    for (const [key, text] of Object.entries(items)) {
      attempt(() => {
        const place = key.startsWith("tab:") ? sessionStorage : localStorage;
        if (text) place.setItem(PREFIX + key, text);
        else place.removeItem(PREFIX + key);
      });
    }
  }
}
