// Changes to a post or an account, for every place that shows it.

/** @import { Account, Counts } from "../api/types.js" */
import { Channel } from "./channel.js";

/** @type {Channel<Counts>} */
export const postCounted = new Channel();

/** @type {Channel<string>} */
export const postDeleted = new Channel();

/** @type {Channel<Account>} */
export const accountChanged = new Channel();
