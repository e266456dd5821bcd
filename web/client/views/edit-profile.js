// The form for the viewer's own profile.

/** @import { View } from "../router.js" */
import { request, updateViewer, viewer } from "../api/session.js";
import { newKey, upload } from "../api/upload.js";
import { bar } from "../ui/bar.js";
import { h, to } from "../ui/dom.js";
import { field, form, toggle } from "../ui/form.js";
import { eventually } from "../ui/notice.js";

/** @type {View} */
export function editProfileView(_, signal) {
  async function load() {
    const { user } = await request("Profile", { handle: viewer?.handle });
    const name = h("input", { dir: "auto", value: user?.displayName, autocomplete: "name" });
    const bio = h("textarea", { dir: "auto", rows: 3 }, user?.bio);
    const picture = h("input", { type: "file", accept: "image/*,.heic" });
    const approves = h("input", { checked: user?.private });
    const progress = h("progress", { hidden: true, "aria-label": "Progress" });

    async function save() {
      const file = picture.files?.[0];
      const avatarId = file && (await upload(file, newKey(), (_, value) => Object.assign(progress, { hidden: false, value }), signal));
      const { change } = await request("UpdateProfile", { input: { displayName: name.value, bio: bio.value, private: approves.checked, avatarId } });
      if (!change.user) return;
      updateViewer(change.user);
      location.replace(to("user", change.user.handle));
    }

    const fields = [field("Name", name), field("Bio", bio), field("Picture", picture), progress, toggle("Approve each follower", approves)];
    return [form("sheet", save, ...fields, h("button", { class: "button" }, "Save"))];
  }
  return { title: "Edit profile", content: [bar("Edit profile", { back: true }), eventually(load, signal)] };
}
