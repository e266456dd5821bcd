// An account: who it is, what it has posted, and whom it is connected to.

/** @import { Profile } from "../api/types.js" */
/** @import { View } from "../router.js" */
import { request, switchSession, viewer } from "../api/session.js";
import { accountChanged } from "../state/changes.js";
import { deleteUnsent } from "../state/outbox-store.js";
import { ownUnsent } from "../state/outbox.js";
import { bar } from "../ui/bar.js";
import { h, to } from "../ui/dom.js";
import { compact, counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { pagedList } from "../ui/list.js";
import { eventually, notice } from "../ui/notice.js";
import { avatar, followButton, personRow } from "../ui/person.js";
import { report } from "../ui/toast.js";
import { feed } from "./feeds.js";

async function signOut() {
  const unsent = await ownUnsent();
  if (unsent.length > 0 && !confirm(`Sign out, and discard ${counted(unsent.length, "unsent post")}?`)) return;
  await Promise.all(unsent.map(({ key }) => deleteUnsent(key)));
  // If the site cannot be told, this device still forgets the session.
  await request("SignOut").catch(console.warn);
  switchSession(null);
}

/**
 * @param {Profile} user
 * @param {AbortSignal} signal
 */
function header(user, signal) {
  const { handle, followerCount, followingCount } = user;
  const followers = h("b", {}, compact(followerCount ?? 0));
  accountChanged.listen(({ id, viewerFollows }) => {
    if (id === user.id) followers.textContent = compact((followerCount ?? 0) + Number(viewerFollows) - Number(user.viewerFollows));
  }, signal);
  const buttons =
    user.id === viewer?.id
      ? [h("a", { class: "button quiet", href: "#/edit-profile" }, "Edit profile"), h("button", { class: "button quiet", onclick: () => signOut().catch(report) }, "Sign out")]
      : [followButton(user, signal)];
  return h(
    "section",
    { class: "profile" },
    h("div", { class: "top" }, avatar(user), ...buttons),
    h("h2", {}, h("bdi", {}, user.displayName)),
    h("p", { class: "facts" }, `@${handle}`, user.private && h("span", { class: "audience" }, icon("lock"), "Private"), user.followsViewer && h("span", { class: "audience" }, "Follows you")),
    user.bio !== "" && h("p", { class: "text", dir: "auto" }, user.bio),
    h(
      "p",
      { class: "facts" },
      h("a", { href: to("following", handle) }, "Following ", h("b", {}, compact(followingCount ?? 0))),
      h("a", { href: to("followers", handle) }, "Followers ", followers),
    ),
  );
}

/** @type {View} */
export function profileView(handle, signal) {
  async function load() {
    const { user } = await request("Profile", { handle });
    return user ? [header(user, signal), feed("PostsBy", { id: user.id }, signal)] : [notice("There is no such account.")];
  }
  return { title: `@${handle}`, content: [bar(`@${handle}`, { back: true }), eventually(load, signal)] };
}

/**
 * @param {"Followers" | "Following"} name
 * @returns {View}
 */
const accountsView = (name) => (handle, signal) => {
  const title = name === "Followers" ? `Followers of @${handle}` : `Followed by @${handle}`;
  const { element } = pagedList({
    load: async (after) => (await request(name, { handle, after })).user?.page,
    draw: (account) => personRow(account, signal),
    empty: "Nobody to show.",
    signal,
  });
  return { title, content: [bar(title, { back: true }), element] };
};

export const followersView = accountsView("Followers");
export const followingView = accountsView("Following");
