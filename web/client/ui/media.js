// Photos and video, each in the rendition that the API chose for the device.

/** @import { Media, Rendition } from "../api/types.js" */
import { linkChanged, link } from "../state/link.js";
import { h } from "./dom.js";
import { bytes } from "./format.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

// Pictures that failed while the link was down are asked for again.
linkChanged.listen(() => {
  for (const image of document.images) if (link.online && image.complete && !image.naturalWidth) image.setAttribute("src", image.src);
});

/** @param {Rendition} rendition */
const caption = ({ mimeType, width, byteSize }) =>
  [mimeType.split("/")[1].toUpperCase(), `${width} px`, byteSize && bytes(byteSize)].filter(Boolean).join(" · ");

/**
 * @param {Media} media
 * @param {Rendition} best
 */
function player({ kind, altText, autoplay, poster }, best) {
  const loops = kind === "ANIMATION";
  const starts = autoplay && !stillness.matches;
  if (!best.mimeType.startsWith("video/")) {
    return h("img", { loading: "lazy", alt: altText ?? "A picture without a description", src: best.moves && !starts ? poster?.url : best.url });
  }
  // Nothing but the poster is fetched until it plays.
  const video = h("video", { preload: "none", controls: true, playsinline: true, loop: loops, poster: poster?.url, src: best.url, "aria-label": altText ?? "Video" });
  if (loops && starts) video.muted = video.autoplay = true;
  return video;
}

/** @param {Media} media */
function figure(media) {
  const { best, status, width, height, dominantColor } = media;
  const element = best
    ? h("figure", {}, player(media, best), h("figcaption", { "aria-hidden": "true" }, caption(best)))
    : h("figure", {}, h("p", { class: "notice" }, status === "PROCESSING" ? "Processing…" : "This file cannot be shown."));
  // Its room and colour are there before its bytes, so nothing jumps.
  element.style.setProperty("--ratio", String(width && height ? Math.min(Math.max(width / height, 0.8), 3) : 1.5));
  element.style.backgroundColor = dominantColor ?? "";
  return element;
}

/** @param {(Media | null)[] | null} media */
export function gallery(media) {
  const figures = (media ?? []).filter((item) => item !== null).map(figure);
  return figures.length > 0 && h("div", { class: "gallery" }, ...figures);
}
