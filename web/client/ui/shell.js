// What surrounds every view: the navigation, the side column and the messages.

/** @import { IconName } from "./icons.js" */
import { viewer } from "../api/session.js";
import { unreadChanged } from "../state/inbox.js";
import { link, linkChanged } from "../state/link.js";
import { postSent } from "../state/outbox.js";
import { connectionButton, connectionPanel } from "./connection.js";
import { discover } from "./discover.js";
import { fill, h, spoken, to } from "./dom.js";
import { icon } from "./icons.js";
import { toast, toasts } from "./toast.js";

function badge() {
  const element = h("span", { class: "badge" });
  unreadChanged.listen((count) => fill(element, count > 0 && (count > 99 ? "99+" : String(count)), count > 0 && spoken(" unread")));
  return element;
}

function navigation() {
  /** @type {(href: string, name: IconName, label: string, extra?: Node) => HTMLAnchorElement} */
  const item = (href, name, label, extra) => h("a", { href }, icon(name), h("span", { class: "label" }, label), extra);
  const search = item("#/search", "search", "Search");
  const links = viewer
    ? [item("#/", "home", "Home"), item("#/for-you", "spark", "For you"), search, item("#/notifications", "bell", "Notifications", badge()), item(to("user", viewer.handle), "person", "Profile")]
    : [item("#/", "globe", "Public"), search, item("#/sign-in", "person", "Sign in")];

  function mark() {
    const here = location.hash || "#/";
    for (const a of links) a.ariaCurrent = here === a.hash || here.startsWith(`${a.hash}/`) ? "page" : null;
  }

  for (const a of links) a.addEventListener("click", () => a.ariaCurrent && scrollTo(0, 0));
  addEventListener("hashchange", mark);
  mark();
  return h("nav", { "aria-label": "Main" }, ...links);
}

/** Its lists are fetched only once the screen is wide enough to show them. */
function sideColumn() {
  const lists = h("div", { class: "wide" });
  const observer = new ResizeObserver(() => {
    if (!lists.offsetWidth) return;
    observer.disconnect();
    requestAnimationFrame(() => fill(lists, discover(new AbortController().signal)));
  });
  observer.observe(lists);
  return h("aside", {}, connectionPanel(), lists);
}

function announceChanges() {
  let wasOnline = link.online;
  linkChanged.listen(() => {
    if (link.online === wasOnline) return;
    wasOnline = link.online;
    toast(link.online ? "Back online." : viewer ? "Offline. What you post will be sent when you are back." : "Offline.");
  });
  postSent.listen(() => toast("Posted."));
}

/** Returns the element that views go in. */
export function drawShell() {
  const main = h("main", { tabindex: -1 });
  const logo = h("img", { src: new URL("../icon.svg", import.meta.url).href, alt: "" });
  const masthead = h(
    "header",
    { class: "masthead" },
    h("button", { class: "button skip", onclick: () => main.focus() }, "Skip to content"),
    h("a", { class: "brand", href: "#/" }, logo, "Tidings"),
    navigation(),
    connectionButton(),
    h("a", { class: "api wide", href: "graphiql" }, icon("code"), "Explore the API"),
  );
  document.body.append(masthead, main, sideColumn(), toasts);
  announceChanges();
  return main;
}
