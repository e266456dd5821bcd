// openid-client against a site's provider. The end-to-end tests run it as
//
//   node openid.js ISSUER PASSWORD CONFIDENTIAL PUBLIC ROTATE...
//
// for an account "reader" with an email address, and two apps as `tidings partner create` prints them.
// The rest is a command that has a new key sign at once.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as client from "openid-client";

const [issuer, password, confidential, native, program, ...rotation] = process.argv.slice(2);

/** @param {string} credentials */
function discover(credentials) {
  const { clientId, clientSecret } = JSON.parse(credentials);
  return client.discovery(new URL(issuer), clientId, undefined, clientSecret ? client.ClientSecretBasic(clientSecret) : client.None(), {
    execute: [client.allowInsecureRequests, client.enableNonRepudiationChecks], // The second checks ID tokens' signatures.
  });
}

/**
 * Plays the user, who answers each form in turn, and returns where that leads.
 * @param {URL} url
 * @param {Record<string, string>[]} answers
 */
async function browse(url, answers) {
  let response = await fetch(url, { redirect: "manual" });
  const cookie = response.headers.getSetCookie()[0]?.split(";")[0];
  for (const answer of answers) {
    const [, action, state] = /action="(.*?)".*?name="state" value="(.*?)"/s.exec(await response.text()) ?? [];
    response = await fetch(new URL(action, url), { method: "POST", redirect: "manual", headers: { cookie }, body: new URLSearchParams({ state, ...answer }) });
  }
  return new URL(response.headers.get("location") ?? "");
}

/**
 * @param {client.Configuration} config
 * @param {Record<string, string>} parameters
 * @param {Record<string, string>[]} answers
 */
async function signIn(config, parameters, answers = [{ login: "reader", password }, { allow: "" }]) {
  const [pkceCodeVerifier, state, nonce] = [client.randomPKCECodeVerifier(), client.randomState(), client.randomNonce()];
  const code_challenge = await client.calculatePKCECodeChallenge(pkceCodeVerifier);
  const url = client.buildAuthorizationUrl(config, { ...parameters, state, nonce, max_age: "600", code_challenge, code_challenge_method: "S256" });
  return client.authorizationCodeGrant(config, await browse(url, answers), { pkceCodeVerifier, expectedState: state, expectedNonce: nonce, maxAge: 600 });
}

/** @param {string | undefined} token */
const keyOf = (token) => JSON.parse(Buffer.from(String(token).split(".")[0], "base64url").toString()).kid;

const web = await discover(confidential);
assert.ok(web.serverMetadata().supportsPKCE());
const request = { redirect_uri: "https://app.example.org/back", scope: "openid profile email offline_access" };
const tokens = await signIn(web, request);
const { sub } = tokens.claims() ?? assert.fail("no ID token");
const user = { sub, name: "reader", preferred_username: "reader", email: "reader@example.org", email_verified: false };
assert.deepEqual(await client.fetchUserInfo(web, tokens.access_token, sub), user);
assert.deepEqual({ ...tokens.claims(), ...user }, tokens.claims());

const narrowed = await client.refreshTokenGrant(web, String(tokens.refresh_token), { scope: "openid" });
assert.deepEqual(await client.fetchUserInfo(web, narrowed.access_token, sub), { sub });
const refreshed = await client.refreshTokenGrant(web, String(narrowed.refresh_token));
assert.equal(refreshed.scope, tokens.scope);

await client.tokenRevocation(web, String(refreshed.refresh_token));
await client.tokenRevocation(web, "not a token");
await assert.rejects(client.refreshTokenGrant(web, String(refreshed.refresh_token)), { error: "invalid_grant" });
await assert.rejects(client.fetchUserInfo(web, refreshed.access_token, sub), { cause: [{ scheme: "bearer", parameters: { error: "invalid_token" } }] });

await assert.rejects(signIn(web, { ...request, prompt: "none" }, []), { error: "login_required" });
await assert.rejects(signIn(web, request, [{ login: "reader", password }, { deny: "" }]), { error: "access_denied" });
assert.equal((await client.clientCredentialsGrant(web)).scope, "read");

execFileSync(program, rotation);
const phone = await discover(native);
const later = await signIn(phone, { redirect_uri: "org.example.app:/back", scope: "openid" });
assert.equal(later.claims()?.sub, sub);
assert.notEqual(keyOf(later.id_token), keyOf(tokens.id_token));
assert.equal(later.refresh_token, undefined);
await client.tokenRevocation(phone, later.access_token);
await assert.rejects(client.fetchUserInfo(phone, later.access_token, sub), { status: 401 });
await assert.rejects(client.clientCredentialsGrant(phone), { error: "unauthorized_client" });
