// The configuration of Hive Gateway. It reports nothing unless it is given a token or an endpoint.
import { defineConfig } from "@graphql-hive/gateway";

export const gatewayConfig = defineConfig({
  host: "127.0.0.1",
  jit: true,
  logging: "warn",
  propagateHeaders: {
    fromClientToSubgraphs: ({ request }) => ({ authorization: request.headers.get("authorization") }),
  },
  transportEntries: { "*.http": { options: { deduplicateInflightRequests: false } } },
});
