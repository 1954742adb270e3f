// PostGraphile with its default preset, on Node's own HTTP server.
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import pg from "pg";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";

const { PEER_DATABASE, PEER_SETTINGS, PEER_SCHEMA, PEER_CREDENTIAL_CHECK, PEER_TIERS } = process.env;
const tiers = JSON.parse(PEER_TIERS);
const settings = Object.entries(JSON.parse(PEER_SETTINGS));

const pool = new pg.Pool({
  connectionString: PEER_DATABASE,
  max: 10,
  // A connection that closed between rounds would have to plan its statements again.
  idleTimeoutMillis: 0,
  options: settings.map(([name, value]) => `-c ${name}=${value.replaceAll(" ", "\\ ")}`).join(" "),
});

async function context({ node }) {
  const token = /^bearer +(\S+)$/i.exec(node.req.headers.authorization ?? "")?.[1] ?? "";
  const values = [createHash("sha256").update(token).digest()];
  const { rows } = await pool.query({ name: "credential", text: PEER_CREDENTIAL_CHECK, values });
  if (rows[0]?.role !== "OWNER") throw new Error("The token is not a club owner's.");
  return { pgSettings: { "peer.party": rows[0].party_id, "peer.tier": tiers[rows[0].tier] } };
}

const graphile = postgraphile({
  extends: [PostGraphileAmberPreset],
  pgServices: [makePgService({ pool, schemas: [PEER_SCHEMA], pubsub: false })],
  grafast: { context },
  grafserv: { graphiql: false, websockets: false },
});
const server = createServer();
await graphile.getSchema();
await graphile.createServ(grafserv).addTo(server);
server.listen(0, "127.0.0.1", () => {
  console.log(`Serving http://127.0.0.1:${server.address().port}/graphql`);
});
