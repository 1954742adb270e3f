// A club's desk. It bids if it is given a player and a fee, shows the inbox, and follows events.
// SERVER=http://127.0.0.1:8000 TOKEN=… npm start [PLAYER_ID FEE_IN_EUROS]

import { WebSocket } from "ws";
import { connect, follow, mutateOnce } from "./client.js";
import { BidDocument, CursorDocument, type DealRowFragment, InboxDocument } from "./generated.js";

Object.assign(globalThis, { WebSocket }); // Browsers and Node 22 have their own.

const { SERVER = "http://127.0.0.1:8000", TOKEN } = process.env;
const client = connect(SERVER, TOKEN || fail("Set TOKEN to a club's API key."));
const [player, fee] = process.argv.slice(2);

main().catch(fail);

async function main() {
  // The cursor is read before the screen, so that nothing falls between the two.
  const { data } = await client.query({ query: CursorDocument });
  const cursor = data?.viewer?.eventCursor ?? fail("The token has no seat.");
  if (player) await bid(player, fee ?? fail("Give a fee after the player's id."));

  const inbox = client.watchQuery({ query: InboxDocument });
  inbox.subscribe(({ data, dataState, error }) => {
    if (error) fail(error);
    if (dataState === "complete") console.log(["Inbox:", ...data.deals.nodes.map(row)].join("\n"));
  });

  follow(client, cursor).subscribe({
    next: ({ type, headline, deal }) => {
      console.log(`${type}: ${headline}`);
      // The cache updates the deals that it has, but cannot know that a list has a new one.
      const shown = client.readQuery({ query: InboxDocument })?.deals.nodes;
      if (deal && !shown?.some(({ id }) => id === deal.id)) inbox.refetch().catch(fail);
    },
    error: fail,
  });
}

async function bid(player: string, amount: string) {
  const { data } = await mutateOnce(client, BidDocument, {
    player,
    terms: { dealType: "PERMANENT", currency: "EUR", lines: [{ fixedFee: { amount } }] },
  });
  for (const { code, message } of data?.dealOpen.errors ?? []) fail(`${code}: ${message}`);
}

function row({ professional, stage, clubLeg }: DealRowFragment) {
  const worth = clubLeg?.latestOffer?.valuation.guaranteed;
  return `  ${professional.name}, ${stage}${worth ? `, ${worth.currency} ${worth.amount}` : ""}`;
}

function fail(cause: unknown): never {
  console.error(cause instanceof Error ? cause.message : cause);
  process.exit(1);
}
