// What any Apollo front end needs in order to talk to Mercato. Nothing here depends on Node.

import {
  ApolloClient,
  ApolloLink,
  CombinedGraphQLErrors,
  HttpLink,
  InMemoryCache,
  type OperationVariables,
  type TypedDocumentNode,
} from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { defer, firstValueFrom, map, retry, throwError, timer } from "rxjs";
import { FollowDocument } from "./generated.js";

const PASSING_FAULTS = ["UNAVAILABLE", "RATE_LIMITED"];
const SILENCE_MS = 40_000; // The server pings every 15 s.

export function connect(server: string, token: string) {
  const uri = `${server}/graphql`;
  const headers = { authorization: `Bearer ${token}` };
  let silence: ReturnType<typeof setTimeout>;
  const socket = createClient({
    url: uri.replace(/^http/, "ws"),
    connectionParams: headers,
    retryAttempts: 0, // Its own retry would send the first cursor again.
    on: {
      message: () => {
        clearTimeout(silence);
        silence = setTimeout(() => socket.terminate(), SILENCE_MS);
      },
      closed: () => clearTimeout(silence),
    },
  });
  return new ApolloClient({
    cache: new InMemoryCache(),
    queryDeduplication: false, // A refetch must not join a request from before the event.
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(socket),
      new HttpLink({ uri, headers }),
    ),
  });
}

/** Tries up to ten times, and makes the change once: every try has the same key. */
export function mutateOnce<Data, Variables extends OperationVariables>(
  client: ApolloClient,
  mutation: TypedDocumentNode<Data, Variables>,
  variables: Variables,
) {
  const context = { headers: { "Idempotency-Key": crypto.randomUUID() } };
  const send = defer(() => client.mutate({ mutation, variables, context }));
  return firstValueFrom(send.pipe(retry({ count: 9, delay: backOff })));
}

/** Every event after the cursor, once and in order, however often the connection drops. */
export function follow(client: ApolloClient, after: string) {
  return defer(() => client.subscribe({ query: FollowDocument, variables: { after } })).pipe(
    map(({ data, error }) => {
      if (!data) throw error;
      after = data.offerUpdates.cursor;
      return data.offerUpdates;
    }),
    retry({ delay: backOff, resetOnSuccess: true }),
  );
}

function backOff(error: Error, tries: number) {
  const mayPass = CombinedGraphQLErrors.is(error)
    ? error.errors.every(({ extensions }) => PASSING_FAULTS.includes(String(extensions?.code)))
    : !error.message.startsWith("Socket closed with event 4403"); // The token is no good.
  const ms = Math.min(100 * 2 ** tries, 30_000) * (0.5 + Math.random() / 2);
  return mayPass ? timer(ms) : throwError(() => error);
}
