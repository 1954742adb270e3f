// The seat's events over graphql-transport-ws, resumed from their cursors after any break.

import { gql, news } from "./api.js";
import { credential, leave } from "./credential.js";
import { viewer } from "./session.js";
import { language } from "./words.js";

const STREAMS = {
  deals: gql`subscription Deals($after: String) {
    event: offerUpdates(after: $after) { cursor type headline deal { id } need { id } professional { id } }
  }`,
  market: gql`subscription Market($after: String) {
    event: marketUpdates(after: $after) { cursor type headline need { id } professional { id } }
  }`,
};
// The server pings every 15 seconds.
const SILENCE_MS = 40_000;
const LONGEST_WAIT_MS = 15_000;
const CREDENTIAL_REFUSED = 4403;

/** @param {(event: Api.Event) => void} onEvent @param {(isLive: boolean) => void} onStatus */
export function follow(onEvent, onStatus) {
  /** @type {Record<string, string | null>} */
  const cursors = { deals: viewer.eventCursor, market: viewer.marketCursor };
  let failures = 0;
  let timer = 0;
  /** @type {WebSocket | null} */
  let socket = null;

  /** @param {object} message */
  const send = (message) => socket?.send(JSON.stringify(message));

  /** @param {() => void} next @param {number} ms */
  function after(ms, next) {
    clearTimeout(timer);
    timer = setTimeout(next, ms);
  }

  function hangUp() {
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = null;
  }

  function retry() {
    hangUp();
    onStatus(false);
    // At random, so that a restarted server is not called by everyone at once.
    after(Math.min(LONGEST_WAIT_MS, 500 * 2 ** failures++) * (0.5 + Math.random() / 2), connect);
  }

  function connect() {
    hangUp();
    socket = new WebSocket(
      new URL("graphql", location.href.replace(/^http/, "ws")),
      "graphql-transport-ws",
    );
    const payload = { authorization: `Bearer ${credential?.token}`, "accept-language": language };
    socket.onopen = () => send({ type: "connection_init", payload });
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onclose = ({ code }) => (code === CREDENTIAL_REFUSED ? leave() : retry());
    after(SILENCE_MS, retry);
  }

  /** @param {{ type: string, id: string, payload: any }} message */
  function receive({ type, id, payload }) {
    after(SILENCE_MS, retry);
    if (type === "connection_ack") {
      for (const [id, query] of Object.entries(STREAMS)) {
        send({ type: "subscribe", id, payload: { query, variables: { after: cursors[id] } } });
      }
      onStatus(true);
      if (failures) news.dispatchEvent(new Event("change"));
    } else if (type === "ping") {
      failures = 0;
      send({ type: "pong" });
    } else if (type === "next" && payload.data) {
      cursors[id] = payload.data.event.cursor;
      onEvent(payload.data.event);
      news.dispatchEvent(new Event("change"));
    } else {
      // After the database is restored from a backup, a later cursor means nothing: start from now.
      const [error] = payload?.errors ?? payload ?? [];
      if (error?.extensions?.code === "INVALID") cursors[id] = null;
      retry();
    }
  }

  addEventListener("offline", retry);
  addEventListener("online", connect);
  connect();
}
