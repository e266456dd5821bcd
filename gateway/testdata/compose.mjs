// Composes shop/*.graphqls into supergraph.graphqls: node gateway/testdata/compose.mjs
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../../tools/", import.meta.url));
const { composeServices } = require("@theguild/federation-composition");
const { parse } = require("graphql");

const folder = new URL("shop/", import.meta.url);
const result = composeServices(
  readdirSync(folder).map((file) => {
    const name = file.replace(".graphqls", "");
    const typeDefs = parse(readFileSync(new URL(file, folder), "utf8"));
    return { name, typeDefs, url: `http://${name}.invalid/graphql` };
  }),
);
if (result.errors) {
  throw new Error(result.errors.map((error) => error.message).join("\n"));
}
const sdl = result.supergraphSdl.replace(/[ \t]+$/gm, "").replace(/\n{3,}/g, "\n\n");
writeFileSync(new URL("supergraph.graphqls", import.meta.url), sdl.trim() + "\n");
