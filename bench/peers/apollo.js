// Apollo Gateway in front of a supergraph: node apollo.js SUPERGRAPH PORT
import { readFileSync } from "node:fs";
import { ApolloGateway, RemoteGraphQLDataSource } from "@apollo/gateway";
import { ApolloServer } from "@apollo/server";
import { ApolloServerPluginCacheControlDisabled } from "@apollo/server/plugin/disabled";
import { startStandaloneServer } from "@apollo/server/standalone";

if (process.env.APOLLO_TELEMETRY_DISABLED !== "true") {
  throw new Error("Set APOLLO_TELEMETRY_DISABLED=true, or the gateway reports to Apollo.");
}
const [supergraph, port] = process.argv.slice(2);

const gateway = new ApolloGateway({
  supergraphSdl: readFileSync(supergraph, "utf8"),
  buildService: ({ url }) =>
    new RemoteGraphQLDataSource({
      url,
      willSendRequest: ({ request, context }) => request.http?.headers.set("authorization", context.authorization),
    }),
});

// Cache hints are worked out for each field, which would cost it time that the others do not spend.
const server = new ApolloServer({ gateway, plugins: [ApolloServerPluginCacheControlDisabled()] });
await startStandaloneServer(server, {
  listen: { host: "127.0.0.1", port: Number(port) },
  context: async ({ req }) => ({ authorization: req.headers.authorization ?? "" }),
});
