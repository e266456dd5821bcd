// Composes Tidings' subgraphs with outside ones, for `tidings serve --supergraph`.
import { existsSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { compose, fail, ownService, readSDL, subgraphsFolder, supergraphText } from "./composition.js";

const [output, ...outside] = process.argv.slice(2);
if (outside.length === 0 || outside.length % 3 !== 0) {
  fail("usage: node tools/supergraph.js OUTPUT NAME SDL_FILE URL [NAME SDL_FILE URL]...");
}

const services = readdirSync(subgraphsFolder)
  .filter((name) => existsSync(new URL(`${name}/schema.graphqls`, subgraphsFolder)))
  .map(ownService);
while (outside.length > 0) {
  const [name, file, url] = outside.splice(0, 3);
  if (services.some((service) => service.name === name)) fail(`There is already a subgraph named ${name}.`);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) fail(`The address of ${name} must be an http or https URL, not ${url}.`);
  services.push({ name, url, typeDefs: readSDL(file) });
}

const supergraph = supergraphText(compose(services));
try {
  // A gateway that watches the file must never read half of it.
  writeFileSync(`${output}.new`, supergraph);
  renameSync(`${output}.new`, output);
} catch (error) {
  fail(String(error));
}
