// A subgraph that adds pronouns to User, and keeps them in memory.
//
//   node server.js PORT TIDINGS_GRAPHQL_URL
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buildSubgraphSchema } from "@apollo/subgraph";
import { GraphQLError, parse } from "graphql";
import { createHandler } from "graphql-http/lib/use/http";

const [port, tidings] = process.argv.slice(2);
/** @type {Map<string, string | undefined>} */
const pronounsByUser = new Map();

/**
 * Asks Tidings whose token this is.
 * @param {string | undefined} authorization
 * @returns {Promise<{ id: string }>}
 */
async function viewer(authorization = "") {
  const response = await fetch(tidings, {
    method: "POST",
    headers: { authorization, "content-type": "application/json" },
    body: JSON.stringify({ query: "{ me { id } }" }),
  });
  const { data, errors } = await response.json();
  if (data?.me) return data.me;
  const { message, extensions } = errors?.[0] ?? { message: "sign in first", extensions: { code: "UNAUTHENTICATED" } };
  throw new GraphQLError(message, { extensions });
}

const schema = buildSubgraphSchema({
  typeDefs: parse(readFileSync(new URL("schema.graphqls", import.meta.url), "utf8")),
  resolvers: {
    User: { pronouns: ({ id }) => pronounsByUser.get(id) },
    Mutation: {
      async setPronouns(_, { pronouns }, context) {
        const user = await viewer(/** @type {{ authorization?: string }} */ (context).authorization);
        pronounsByUser.set(user.id, pronouns);
        return user;
      },
    },
  },
});

const handler = createHandler({ schema, context: ({ raw }) => ({ authorization: raw.headers.authorization }) });
createServer(handler).listen(Number(port), "127.0.0.1", () => console.log(`Pronouns is serving at http://127.0.0.1:${port}`));
