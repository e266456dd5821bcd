// The GraphQL over HTTP audit against a site. It prints each check that fails, and passes if those are all optional.
import assert from "node:assert/strict";
import { auditServer } from "graphql-http";

const results = await auditServer({ url: process.argv[2] });
const failures = results.flatMap((result) => (result.status === "ok" ? [] : [`${result.name}: ${result.reason}`]));
console.log([`${results.length - failures.length} of ${results.length} checks pass`, ...failures].join("\n"));
assert.ok(results.length > 0 && failures.every((failure) => failure.startsWith("MAY")));
