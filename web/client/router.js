// Shows the view that the URL's fragment names.

import { viewer } from "./api/session.js";
import { deviceChanged } from "./state/device.js";
import { bar } from "./ui/bar.js";
import { h } from "./ui/dom.js";
import { notice } from "./ui/notice.js";
import { editProfileView } from "./views/edit-profile.js";
import { forYouView, publicView, tagView } from "./views/feeds.js";
import { homeView } from "./views/home.js";
import { notificationsView } from "./views/notifications.js";
import { followersView, followingView, profileView } from "./views/profile.js";
import { searchView } from "./views/search.js";
import { signInView, signUpView } from "./views/sign-in.js";
import { threadView } from "./views/thread.js";

/**
 * A view gets what follows its name in the URL, and a signal that aborts when it is thrown away.
 * @typedef {(argument: string, signal: AbortSignal) => { title: string, content: Node[] }} View
 * @typedef {{ title: string, element: HTMLElement, life: AbortController, scroll: number, keep: boolean }} Visit
 */

/** @type {Record<string, View>} */
const views = {
  public: publicView,
  tag: tagView,
  search: searchView,
  post: threadView,
  user: profileView,
  followers: followersView,
  following: followingView,
  ...(viewer
    ? { "": homeView, "for-you": forYouView, notifications: notificationsView, "edit-profile": editProfileView }
    : { "": publicView, "sign-in": signInView, "sign-up": signUpView }),
};

/** @type {View} */
const missingView = () => ({ title: "Not found", content: [bar("Not found"), notice("There is no such page.")] });

// These hold no stream open, so the last few are kept as they were for the Back button.
const keepable = [publicView, forYouView, tagView, searchView, profileView, followersView, followingView];
const mostKept = 8;

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // Typed by hand, with a bare %.
  }
}

/** @returns {Visit} */
function open() {
  const [name, ...rest] = location.hash.replace(/^#\/?/, "").split("/");
  const view = Object.hasOwn(views, name) ? views[name] : viewer ? missingView : signInView;
  const life = new AbortController();
  const { title, content } = view(decode(rest.join("/")), life.signal);
  return { title, element: h("div", {}, ...content), life, scroll: 0, keep: keepable.includes(view) };
}

/** @param {HTMLElement} main */
export function startRouter(main) {
  /** @type {Map<number, Visit>} */
  const kept = new Map();
  let entry = 0;

  /** @param {number} key */
  function drop(key) {
    kept.get(key)?.life.abort();
    kept.delete(key);
  }

  function show() {
    const left = kept.get(entry);
    if (left?.keep) left.scroll = scrollY;
    else drop(entry);
    if (!history.state) history.replaceState(Math.random(), "");
    entry = history.state;
    const visit = kept.get(entry) ?? open();
    kept.delete(entry);
    kept.set(entry, visit);
    [...kept.keys()].slice(0, -mostKept).forEach(drop);
    document.title = `${visit.title} · Tidings`;
    main.replaceChildren(visit.element);
    scrollTo(0, visit.scroll);
  }

  history.scrollRestoration = "manual";
  if (!location.hash) history.replaceState(null, "", "#/");
  addEventListener("hashchange", () => {
    show();
    main.focus({ preventScroll: true });
  });
  deviceChanged.listen(() => {
    [...kept.keys()].forEach(drop); // Their pictures were chosen for the last device.
    show();
  });
  show();
}
