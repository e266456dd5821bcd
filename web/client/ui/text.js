// A post's text with its links and a search's highlights. The API gives both as offsets, and never as markup.

/** @import { Content, Entity, Span } from "../api/types.js" */
import { h, to } from "./dom.js";

/**
 * Cuts the stretch from start to end at the spans, and has wrap draw what is inside them and plain what is not.
 * @template {Span} S
 * @param {Span} stretch
 * @param {S[]} spans In order.
 * @param {(stretch: Span) => (Node | string)[]} plain
 * @param {(span: S, content: (Node | string)[]) => Node} wrap
 */
function cut({ start, end }, spans, plain, wrap) {
  const pieces = [];
  for (const span of spans) {
    const inside = { start: Math.max(span.start, start), end: Math.min(span.end, end) };
    if (inside.start >= inside.end) continue;
    pieces.push(...plain({ start, end: inside.start }), wrap(span, plain(inside)));
    start = inside.end;
  }
  return [...pieces, ...plain({ start, end })];
}

/**
 * @param {Entity} entity
 * @param {(Node | string)[]} content
 */
function link({ kind, value }, content) {
  if (kind === "HASHTAG") return h("a", { href: to("tag", value), dir: "auto" }, ...content);
  if (kind === "MENTION") return h("a", { href: to("user", value.normalize("NFKC")), dir: "ltr" }, ...content);
  if (kind === "LINK" && /^https?:/i.test(value)) return h("a", { href: value, dir: "ltr", target: "_blank", rel: "noopener ugc" }, ...content);
  return h("span", {}, ...content);
}

/** @param {Content} post */
export function postText({ text, language, entities, highlights }) {
  /** @param {Span} stretch */
  const marked = (stretch) => cut(stretch, highlights ?? [], ({ start, end }) => [text.slice(start, end)], (_, content) => h("mark", {}, ...content));
  return h("p", { class: "text", dir: "auto", lang: language }, ...cut({ start: 0, end: text.length }, entities ?? [], marked, link));
}
