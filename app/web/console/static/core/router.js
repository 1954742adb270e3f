/** @param {string} path */
export function go(path) {
  location.hash = path;
}

export function here() {
  const [path, search] = location.hash.slice(1).split("?");
  return { path: path || "/", query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Keeps a screen's filters in its address, for Back and for links. @param {Record<string, string>} query */
export function remember(query) {
  const given = Object.entries(query).filter(([, value]) => value);
  history.replaceState(null, "", `#${here().path}?${new URLSearchParams(given)}`);
}

/** @typedef {Record<string, string>} Params The address's query, and its `id`. */
/** @typedef {Record<string, (params: Params) => HTMLElement>} Routes */

/** @param {Routes} routes */
export function screenIn(routes) {
  const { path, query } = here();
  const [, subject, id, ...rest] = path.split("/");
  const pattern = ["", subject, ...(id ? [":id"] : []), ...rest].join("/");
  return (routes[path] ?? routes[pattern])?.({ ...query, id });
}
