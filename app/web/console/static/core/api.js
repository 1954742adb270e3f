// GraphQL over HTTP.

import { credential, leave } from "./credential.js";
import { language, t } from "./words.js";

/** Tells of "change" when what is on screen may be old, and of "warnings" that came with one. */
export const news = new EventTarget();

/** The API said no, and nothing changed. */
export class Refused extends Error {
  /** @param {Api.UserError[]} errors */
  constructor(errors) {
    super(errors[0].message);
    this.errors = errors;
  }
}

/** @type {Map<string, string>} */
const fragments = new Map();

/** Marks an operation, or declares a fragment that any operation may spread. @param {TemplateStringsArray} text */
export function gql([text]) {
  const fragment = /^\s*fragment (\w+)/.exec(text);
  if (fragment) fragments.set(fragment[1], text);
  return text;
}

gql`fragment Problem on UserError { code message field changesOn }`;
gql`fragment Outcome on Payload { errors { ...Problem } warnings { ...Problem } }`;
gql`fragment Sum on Money { amount currency }`;
gql`fragment Page on PageInfo { hasNextPage endCursor }`;
gql`fragment Named on Club { id name arabicName }`;

/** @param {string} operation */
function withFragments(operation) {
  const parts = new Set([operation]);
  for (const part of parts) {
    for (const [, name] of part.matchAll(/\.\.\.(\w+)/g)) parts.add(fragments.get(name) ?? "");
  }
  return [...parts].join("\n");
}

/** @param {string} path @param {RequestInit & { headers?: Record<string, string> }} options */
async function request(path, options = {}) {
  const authorization = credential && { authorization: `Bearer ${credential.token}` };
  const headers = { "accept-language": language, ...authorization, ...options.headers };
  const response = await fetch(path, { ...options, headers }).catch(unreachable);
  if (response.status === 401 && !options.headers?.authorization) leave();
  return response;
}

/** @returns {never} */
function unreachable() {
  throw new Error(t("The server did not answer. It is safe to try again."));
}

/** @param {Response} response */
async function dataOf(response) {
  const { data, errors } = await response.json().catch(unreachable);
  if (response.status === 401) throw new Error(t("The key or session is unknown, or has ended."));
  if (errors) throw new Error(errors[0].message);
  return data;
}

/** @typedef {Record<string, unknown>} Variables */

/**
 * A variable named `file` is uploaded.
 * @param {string} operation @param {Variables} variables @param {Record<string, string>} headers
 * @returns {Promise<Api.Query>}
 */
export async function ask(operation, variables = {}, headers = {}) {
  const { file } = variables;
  const query = withFragments(operation);
  if (!(file instanceof File)) {
    const body = JSON.stringify({ query, variables });
    const json = { "content-type": "application/json", ...headers };
    return dataOf(await request("graphql", { method: "POST", headers: json, body }));
  }
  const body = new FormData();
  body.set("operations", JSON.stringify({ query, variables: { ...variables, file: null } }));
  body.set("map", JSON.stringify({ file: ["variables.file"] }));
  body.set("file", file);
  return dataOf(await request("graphql", { method: "POST", headers, body }));
}

/** The last mutation, if it got no answer. Trying it again reuses its key, so it is made once. */
let unanswered = { request: "", key: "" };

// Not randomUUID, which a page has only over HTTPS.
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/**
 * Runs a mutation and returns its payload, or throws `Refused`.
 * @param {string} operation @param {Variables} variables @returns {Promise<any>}
 */
export async function change(operation, variables = {}) {
  const request = JSON.stringify([operation, variables], (_, value) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value,
  );
  const key = unanswered.request === request ? unanswered.key : newKey();
  unanswered = { request: "", key: "" };
  const data = await ask(operation, variables, { "idempotency-key": key }).catch((error) => {
    unanswered = { request, key };
    throw error;
  });
  const [payload] = /** @type {Api.Payload[]} */ (Object.values(data));
  news.dispatchEvent(new Event("change"));
  if (payload.errors.length) throw new Refused(payload.errors);
  news.dispatchEvent(new CustomEvent("warnings", { detail: payload.warnings }));
  return payload;
}

/** @type {Set<string>} */
const acknowledged = new Set();

/**
 * Marks something as read, once, if the page is in view. The reader is not troubled with a
 * receipt that is refused or lost.
 * @param {string} operation @param {string} id
 */
export async function acknowledge(operation, id) {
  if (document.hidden || acknowledged.has(id)) return;
  acknowledged.add(id);
  await ask(operation, { id }, { "idempotency-key": newKey() }).then(
    () => news.dispatchEvent(new Event("change")),
    () => acknowledged.delete(id),
  );
}

/** Saves a file that needs the credential. @param {string} path @param {string} name */
export async function download(path, name) {
  const response = await request(path.replace(/^\//, ""));
  if (!response.ok) await dataOf(response);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
