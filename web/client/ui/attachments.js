// The files of a post that is being written, each with its preview and description.

/** @import { Attachment } from "../state/outbox-store.js" */
import { newKey } from "../api/upload.js";
import { fill, h } from "./dom.js";
import { bytes } from "./format.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

const mostFiles = 4;

/**
 * @param {Attachment[]} attachments It is changed in place.
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function attachmentList(attachments, changed, signal) {
  const element = h("div", { class: "attachments" });

  /** @param {Attachment} attachment */
  function row(attachment) {
    const { file } = attachment;
    const src = URL.createObjectURL(file);
    signal.addEventListener("abort", () => URL.revokeObjectURL(src));
    const description = h("input", { dir: "auto", placeholder: "Describe it", "aria-label": `Description of ${file.name}`, value: attachment.altText });
    description.oninput = () => (attachment.altText = description.value);
    const remove = () => {
      attachments.splice(attachments.indexOf(attachment), 1);
      draw();
      changed();
    };
    return h(
      "div",
      {},
      file.type.startsWith("video/") ? h("video", { src, preload: "metadata", "aria-hidden": "true" }) : h("img", { src, alt: "" }),
      h("div", {}, h("small", {}, h("bdi", {}, file.name), ` · ${bytes(file.size)}`), description),
      h("button", { type: "button", class: "round", "aria-label": `Remove ${file.name}`, onclick: remove }, icon("cross")),
    );
  }

  function draw() {
    fill(element, ...attachments.map(row));
  }

  /** @param {File[]} files */
  function add(files) {
    for (const file of files) {
      if (file.size === 0) toast(`${file.name} is empty.`);
      else if (attachments.length >= mostFiles) toast(`A post holds ${mostFiles} files, so ${file.name} was left out.`);
      else attachments.push({ key: newKey(), file, altText: "" });
    }
    draw();
    changed();
  }

  return { element, add, draw };
}
