// A poll: its ballot until the viewer has voted, and then its results.

/** @import { Poll } from "../api/types.js" */
import { request, viewer } from "../api/session.js";
import { postCounted } from "../state/changes.js";
import { h } from "./dom.js";
import { form } from "./form.js";
import { counted } from "./format.js";

/** @param {Poll} poll */
export const canVote = (poll) => Boolean(viewer) && !poll.ended && poll.viewerChoices.length === 0;

/**
 * @param {string} id The post's.
 * @param {Poll} poll
 */
export function ballot(id, { options, multiple }) {
  const inputs = options.map(() => h("input", { type: multiple ? "checkbox" : "radio", name: "choice", required: !multiple }));
  async function vote() {
    const { change } = await request("Vote", { id, choices: inputs.flatMap((input, i) => (input.checked ? [i] : [])) });
    if (change.post) postCounted.send(change.post);
  }
  const labels = options.map(({ text }, i) => h("label", {}, inputs[i], h("bdi", {}, text)));
  return form("poll", vote, ...labels, h("button", { class: "button quiet" }, "Vote"));
}

/** @param {Poll} poll */
export function results({ options, voterCount, viewerChoices, ended }) {
  const rows = options.map(({ text, voteCount }, i) => {
    const share = `${Math.round((100 * voteCount) / (voterCount || 1))}%`;
    const row = h("p", { class: "result" }, h("bdi", {}, text), viewerChoices.includes(i) && "✓", h("b", {}, share));
    row.style.setProperty("--share", share);
    return row;
  });
  return h("div", { class: "poll" }, ...rows, h("small", {}, counted(voterCount, "voter"), ended && " · ended"));
}
