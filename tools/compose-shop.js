// Composes the supergraph that the gateway's tests use. Run it from the project's root.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { composeServices } from "@theguild/federation-composition";
import { parse } from "graphql";

const folder = "gateway/testdata";
const result = composeServices(
  readdirSync(`${folder}/shop`).map((file) => {
    const name = file.replace(".graphqls", "");
    return { name, typeDefs: parse(readFileSync(`${folder}/shop/${file}`, "utf8")), url: `http://${name}.invalid/graphql` };
  }),
);
if (result.errors) throw new Error(result.errors.map((error) => error.message).join("\n"));
const sdl = result.supergraphSdl.replace(/[ \t]+$/gm, "").replace(/\n{3,}/g, "\n\n");
writeFileSync(`${folder}/supergraph.graphqls`, `${sdl.trim()}\n`);
