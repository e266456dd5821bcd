// Fails if a schema breaks clients that were written for an earlier one, and names each break.
//
//   node check-schema.js RELEASED CURRENT
import { buildASTSchema, findBreakingChanges, findDangerousChanges } from "graphql";
import { fail, readSDL } from "./composition.js";

const files = process.argv.slice(2);
if (files.length !== 2) fail("usage: node check-schema.js RELEASED CURRENT");
const [released, current] = files.map((file) => buildASTSchema(readSDL(file)));

for (const change of findDangerousChanges(released, current)) console.log(`Note: ${change.description}`);
const breaks = findBreakingChanges(released, current).map((change) => `\n  ${change.description}`);
if (breaks.length > 0) fail(`${files[1]} breaks clients of ${files[0]}:${breaks.join("")}`);
