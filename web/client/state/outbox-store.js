// Keeps unsent posts in IndexedDB, which can hold their files too.

/**
 * @typedef {{ key: string, file: File, altText: string }} Attachment
 * @typedef {{ text: string, visibility: string, replyToId?: string, attachments: Attachment[] }} Draft
 * @typedef {Draft & { key: string, owner?: string, writtenAt: number }} Unsent
 */

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("tidings", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("outbox", { keyPath: "key" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>} Its result, once that has been committed.
 */
async function transact(act) {
  const transaction = (await (database ??= open())).transaction("outbox", "readwrite", { durability: "strict" });
  const request = act(transaction.objectStore("outbox"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @returns {Promise<Unsent[]>} */
export const readUnsent = () => transact((store) => store.getAll());

/** @param {Unsent} post */
export const putUnsent = (post) => transact((store) => store.put(post));

/** @param {string} key */
export const deleteUnsent = (key) => transact((store) => store.delete(key));

/** @param {string} key */
export const isUnsent = async (key) => (await transact((store) => store.count(key))) > 0;
