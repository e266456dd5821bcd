// Line icons, each one path on a grid of 24.

const paths = {
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  spark: "M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5L21 21",
  bell: "M4.5 17.5L6 15v-5a6 6 0 0 1 12 0v5l1.5 2.5zM10 21h4",
  person: "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0zM4.5 20.5c.5-3.5 3.5-5.5 7.5-5.5s7 2 7.5 5.5",
  globe: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  reply: "M7 4.5h10a4 4 0 0 1 4 4V13a4 4 0 0 1-4 4h-6l-4.5 4v-4A4 4 0 0 1 3 13V8.5a4 4 0 0 1 4-4z",
  repost: "M4 11V9.5a3 3 0 0 1 3-3h13M17 3l3.5 3.5L17 10M20 13v1.5a3 3 0 0 1-3 3H4M7 21l-3.5-3.5L7 14",
  heart: "M12 20C6 16 3 12.5 3 9a4.7 4.7 0 0 1 9-1.8A4.7 4.7 0 0 1 21 9c0 3.5-3 7-9 11z",
  picture: "M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM3 16l5-5 8 9M13.5 16.5L17 13l4 4M15.5 8.5h.1",
  lock: "M5.5 10.5h13V20h-13zM8.5 10.5v-3a3.5 3.5 0 0 1 7 0v3",
  bin: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13",
  cross: "M6 6l12 12M18 6L6 18",
  up: "M12 19V5M6 11l6-6 6 6",
  back: "M19 12H5M11 6l-6 6 6 6",
  clock: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM12 7v5l3.5 2",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  trend: "M3 17l6-6 4 4 8-8M15 7h6v6",
};

/** @typedef {keyof typeof paths} IconName */

const namespace = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", paths[name]);
  return svg;
}
