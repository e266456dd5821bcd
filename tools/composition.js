// Reads and composes SDL for the scripts beside it.
import { readdirSync, readFileSync } from "node:fs";
import { composeServices } from "@theguild/federation-composition";
import { parse, Source, visit } from "graphql";

/** @typedef {import("@theguild/federation-composition").ServiceDefinition} Service */

export const subgraphsFolder = new URL("../subgraphs/", import.meta.url);
const generatorDirectives = new Set(["goModel", "goField", "entityResolver"]);

/**
 * Returns one of Tidings' own subgraphs.
 * @param {string} name
 * @returns {Service}
 */
export function ownService(name) {
  const own = readdirSync(new URL(name, subgraphsFolder)).filter((file) => file.endsWith(".graphqls")).sort();
  const sdl = ["shared.graphqls", ...own.map((file) => `${name}/${file}`)].map((file) => readFileSync(new URL(file, subgraphsFolder), "utf8")).join("\n");
  /** @param {{ name: { value: string } }} node */
  const dropOurs = (node) => (generatorDirectives.has(node.name.value) ? null : undefined);
  return {
    name,
    url: `http://127.0.0.1:7481/subgraphs/${name}`,
    typeDefs: visit(parse(sdl), { Directive: dropOurs, DirectiveDefinition: dropOurs }),
  };
}

/**
 * Parses a file of SDL as an editor may have saved it, or exits with the place of its fault.
 * @param {string} file
 */
export function readSDL(file) {
  try {
    const bytes = readFileSync(file);
    const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
    return parse(new Source(new TextDecoder(encoding).decode(bytes), file));
  } catch (error) {
    return fail(String(error));
  }
}

/**
 * Composes subgraphs, or exits with the reasons why they do not fit.
 * @param {Service[]} services
 */
export function compose(services) {
  const result = composeServices(services);
  return result.errors ? fail(result.errors.map((error) => error.message).join("\n")) : result;
}

/**
 * Returns a supergraph's text in a form that Apollo loads too. That refuses an @inaccessible type
 * as a directive's argument, so the hints' enum is hidden as a part of their specification instead.
 * @param {{ supergraphSdl: string }} composed
 */
export function supergraphText({ supergraphSdl }) {
  const sdl = supergraphSdl.replace(/(import: \[[^\]]*"@cacheControl")/, '$1, "CacheControlScope"').replace(/^(enum CacheControlScope .*) @inaccessible/m, "$1");
  return `${sdl.trim()}\n`;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
