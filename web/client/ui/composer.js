// Where a post or a reply is written. It hands the result to the outbox, so it works the same offline.

/** @import { Post } from "../api/types.js" */
/** @import { Attachment, Draft } from "../state/outbox-store.js" */
import { viewer } from "../api/session.js";
import { newKey } from "../api/upload.js";
import { submit } from "../state/outbox.js";
import { personal } from "../state/personal.js";
import { attachmentList } from "./attachments.js";
import { h } from "./dom.js";
import { form } from "./form.js";
import { icon } from "./icons.js";
import { avatar } from "./person.js";
import { unsentList } from "./unsent.js";

const mostCharacters = 1000;
const characters = new Intl.Segmenter();
const audiences = { PUBLIC: "Everyone", FOLLOWERS: "Followers", MENTIONED: "Mentioned only" };

// Half-written posts, by the post that they answer. Their words outlast a reload, and their files a change of view.
const drafts = personal("drafts", /** @type {Record<string, { text: string, visibility: string } | undefined>} */ ({}));
/** @type {Record<string, Attachment[]>} */
const draftFiles = {};

/**
 * A reply starts no more public than what it answers.
 * @param {Post} [parent]
 */
function blank(parent) {
  if (!parent || parent.visibility === "PUBLIC") return { text: "", visibility: "PUBLIC" };
  const text = parent.author && parent.author.id !== viewer?.id ? `@${parent.author.handle} ` : "";
  return { text, visibility: parent.visibility === "FOLLOWERS" ? "FOLLOWERS" : "MENTIONED" };
}

/**
 * @param {AbortSignal} signal
 * @param {Post} [parent]
 */
export function composer(signal, parent) {
  const place = parent?.id ?? "home";
  const attachments = (draftFiles[place] ??= []);
  const prompt = parent ? "Write a reply" : "Write a post";
  const text = h("textarea", { dir: "auto", rows: 2, placeholder: prompt, "aria-label": prompt, oninput: changed });
  const audience = h("select", { "aria-label": "Who can see it", onchange: changed }, ...Object.entries(audiences).map(([value, label]) => h("option", { value }, label)));
  const picker = h("input", { type: "file", accept: "image/*,video/*,.heic", multiple: true, hidden: true });
  const remaining = h("output", { "aria-label": "Characters left" });
  const send = h("button", { class: "button" }, parent ? "Reply" : "Post");
  const files = attachmentList(attachments, changed, signal);

  function changed() {
    const left = mostCharacters - [...characters.segment(text.value)].length;
    remaining.textContent = left < 100 ? String(left) : "";
    remaining.classList.toggle("error", left < 0);
    send.disabled = left < 0 || (text.value.trim() === "" && attachments.length === 0);
    drafts.set({ ...drafts.get(), [place]: text.value === blank(parent).text ? undefined : { text: text.value, visibility: audience.value } });
  }

  /** @param {{ text: string, visibility: string }} draft */
  function show(draft) {
    text.value = draft.text;
    audience.value = draft.visibility;
    files.draw();
    changed();
  }

  async function post() {
    await submit({ text: text.value, visibility: audience.value, replyToId: parent?.id, attachments: [...attachments] });
    attachments.length = 0;
    show({ text: blank(parent).text, visibility: audience.value });
    text.focus();
  }

  /** @param {Draft} refused */
  function edit(refused) {
    attachments.push(...refused.attachments.map((attachment) => ({ ...attachment, key: newKey() })));
    show({ text: [refused.text, text.value].filter(Boolean).join("\n"), visibility: refused.visibility });
    text.focus();
  }

  const attach = h("button", { type: "button", class: "round", "aria-label": "Add photos or video", onclick: () => picker.click() }, icon("picture"));
  const element = form("composer", post, avatar(viewer), text, files.element, h("div", { class: "tools" }, attach, picker, audience, remaining, send));

  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  function receive(event, data) {
    if (!data?.files.length) return;
    event.preventDefault();
    files.add([...data.files]);
  }

  picker.onchange = () => {
    files.add([...(picker.files ?? [])]);
    picker.value = "";
  };
  text.onpaste = (event) => event.clipboardData?.types.includes("text/plain") || receive(event, event.clipboardData);
  text.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) send.click();
  };
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) => receive(event, event.dataTransfer);
  show(drafts.get()[place] ?? blank(parent));
  return h("div", {}, element, unsentList(parent?.id, edit, signal));
}
