// What the three pages share for as long as the tab is open: the key, and the seat at a campaign.

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`roundkeeper.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`roundkeeper.${name}`, JSON.stringify(value));
  } catch {
    // A browser may forbid storage. Then a reload forgets.
  }
}

/** Hands over a secret given as `#name=…`, now or later, and takes it out of the address bar. */
export function takeFromAddress(name, use) {
  const take = () => {
    const value = new URLSearchParams(location.hash.slice(1)).get(name);
    if (value === null) return;
    history.replaceState(null, "", location.pathname + location.search);
    use(value);
  };
  addEventListener("hashchange", take);
  take();
}

/** Ties a field to the tab's key. */
export function keepKeyIn(field) {
  const keep = () => remember("key", field.value.trim());
  field.value = recall("key") ?? "";
  field.addEventListener("input", keep);
  takeFromAddress("key", (key) => {
    field.value = key;
    keep();
  });
}
