// Small things that this browser keeps from visit to visit: the instrument, the set list and an edited grammar.

/**
 * It is null if nothing is kept, or the browser has no storage.
 * @param {string} name
 */
export function setting(name) {
  try {
    return localStorage.getItem(`jazzhmm-${name}`);
  } catch {
    return null;
  }
}

/**
 * It throws if the browser will not keep it.
 * @param {string} name
 * @param {string} value
 */
export function keepSetting(name, value) {
  localStorage.setItem(`jazzhmm-${name}`, value);
}
