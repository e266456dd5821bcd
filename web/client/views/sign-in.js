// The ways in: a password with any second factor, a new account, and the demo's login.

/** @import { View } from "../router.js" */
import { request, switchSession } from "../api/session.js";
import { newKey } from "../api/upload.js";
import { bar } from "../ui/bar.js";
import { h } from "../ui/dom.js";
import { field, form } from "../ui/form.js";
import { eventually, notice } from "../ui/notice.js";

/** The server puts the login on the page only under --demo. */
function demoButton() {
  const { demoLogin: login, demoPassword: password } = document.body.dataset;
  const enter = async () => switchSession((await request("SignIn", { input: { login, password } })).grant);
  return login && form("demo", enter, h("button", { class: "button" }, "Try the demo account"));
}

export function welcome() {
  const demo = demoButton();
  return h(
    "section",
    { class: "welcome" },
    h("h1", {}, "A feed that keeps up, on any connection"),
    h("p", {}, "Posts arrive live, pictures fit your screen and your network, and nothing is lost when the signal drops."),
    h("div", { class: "buttons" }, demo, h("a", { class: demo ? "button quiet" : "button", href: "#/sign-in" }, "Sign in"), h("a", { class: "button quiet", href: "#/sign-up" }, "Sign up")),
  );
}

const verbatim = { required: true, autocapitalize: "none", spellcheck: "false" };

/** @type {View} */
export function signInView() {
  const login = h("input", { ...verbatim, autocomplete: "username" });
  const password = h("input", { required: true, type: "password", autocomplete: "current-password" });
  const code = h("input", { ...verbatim, autocomplete: "one-time-code" });
  const codeField = field("Code from your authenticator, or a recovery code", code);
  const submit = h("button", { class: "button" }, "Sign in");

  async function signIn() {
    const { grant } = await request("SignIn", { input: { login: login.value, password: password.value, code: code.value || undefined } });
    if (!grant.codeRequired) return switchSession(grant);
    submit.before(codeField);
    code.focus();
  }

  const other = h("div", { class: "sheet" }, demoButton(), h("p", {}, "New here? ", h("a", { href: "#/sign-up" }, "Sign up")));
  return { title: "Sign in", content: [bar("Sign in"), form("sheet", signIn, field("Handle or email", login), field("Password", password), submit), other] };
}

/** @type {View} */
export function signUpView(_, signal) {
  const handle = h("input", { ...verbatim, autocomplete: "username" });
  const name = h("input", { dir: "auto", autocomplete: "name" });
  const email = h("input", { inputmode: "email", autocapitalize: "none", autocomplete: "email" });
  const password = h("input", { required: true, type: "password", autocomplete: "new-password" });
  const invitation = h("input", verbatim);
  const idempotencyKey = newKey();

  async function signUp() {
    const optional = { displayName: name.value || undefined, email: email.value || undefined, invitation: invitation.value || undefined };
    const { grant } = await request("SignUp", { input: { ...optional, handle: handle.value, password: password.value, idempotencyKey } });
    switchSession(grant);
  }

  async function load() {
    const { mode } = (await request("SignUps")).signUps;
    if (mode === "CLOSED") return [notice("This site is not taking new accounts.")];
    const fields = [field("Handle", handle), field("Name (optional)", name), field("Email (optional)", email), field("Password", password)];
    return [form("sheet", signUp, ...fields, mode === "INVITE" && field("Invitation", invitation), h("button", { class: "button" }, "Create account"))];
  }

  return { title: "Sign up", content: [bar("Sign up", { back: true }), eventually(load, signal)] };
}
