// A tab keeps its own credential, so several seats can be open at once.

/** @typedef {{ token: string, isKey: boolean }} Credential */

const stored = sessionStorage.getItem("credential") ?? localStorage.getItem("credential");

/** @type {Credential | null} */
export const credential = JSON.parse(stored ?? "null");

/** Whether other tabs, and a later visit, get this seat too. */
export const isRemembered = stored !== null && stored === localStorage.getItem("credential");

/**
 * Starts afresh in another seat, so that nothing of the last one stays in memory.
 * @param {Credential} next @param {{ remember?: boolean, at?: string }} options
 */
export function enter(next, { remember = false, at = location.hash } = {}) {
  sessionStorage.setItem("credential", JSON.stringify(next));
  if (remember) localStorage.setItem("credential", JSON.stringify(next));
  history.replaceState(null, "", at || "#/");
  location.reload();
}

export function leave() {
  sessionStorage.removeItem("credential");
  if (stored === localStorage.getItem("credential")) localStorage.removeItem("credential");
  location.reload();
}
