// An account's picture, name and follow button.

/** @import { Account, Person } from "../api/types.js" */
/** @import { Child } from "./dom.js" */
import { request, viewer } from "../api/session.js";
import { accountChanged } from "../state/changes.js";
import { h, to } from "./dom.js";
import { report } from "./toast.js";

const characters = new Intl.Segmenter();

/** @param {Person | null | undefined} person */
export function avatar(person) {
  const url = person?.avatar?.best?.url;
  if (url) return h("img", { class: "avatar", loading: "lazy", alt: "", src: url });
  const initial = characters.segment(person?.displayName ?? "?").containing(0)?.segment.toUpperCase();
  const element = h("span", { class: "avatar", "aria-hidden": "true" }, initial);
  element.style.setProperty("--hue", String([...(person?.handle ?? "")].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0)));
  return element;
}

/**
 * A name is in a bdi, so that its direction does not disturb what is around it.
 * @param {Person} person
 */
export const nameLink = ({ handle, displayName }) =>
  h("a", { class: "name", href: to("user", handle) }, h("bdi", {}, displayName), " ", h("span", {}, `@${handle}`));

/**
 * @param {Account} account
 * @param {AbortSignal} signal
 */
export function followButton(account, signal) {
  if (account.id === viewer?.id) return null;
  if (!viewer) return h("a", { class: "button", href: "#/sign-in" }, "Follow");
  const following = () => Boolean(account.viewerFollows || account.viewerRequested);
  const button = h("button", { class: "button", onclick: () => change().catch(report) });

  async function change() {
    const { change } = await request(following() ? "Unfollow" : "Follow", { id: account.id });
    if (change.user) accountChanged.send(change.user);
  }

  /** @param {Account} changed */
  function draw(changed) {
    if (changed.id !== account.id) return;
    account = changed;
    button.textContent = account.viewerFollows ? "Following" : account.viewerRequested ? "Requested" : "Follow";
    button.ariaLabel = `${button.textContent} @${account.handle}`;
    button.classList.toggle("quiet", following());
  }

  accountChanged.listen(draw, signal);
  draw(account);
  return button;
}

/**
 * @param {Account} account
 * @param {AbortSignal} signal
 * @param {{ note?: string, extra?: Child }} [options]
 */
export const personRow = (account, signal, { note = account.bio, extra } = {}) =>
  h("div", { class: "person" }, avatar(account), h("div", {}, nameLink(account), h("p", { dir: "auto" }, note)), followButton(account, signal), extra);
