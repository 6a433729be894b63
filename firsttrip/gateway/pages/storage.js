// What a page keeps in the browser. A browser may refuse that, as inside another site's frame, and `write` then says so.
const PREFIX = "firsttrip.";

export const saved = {
  read(key) {
    try { return JSON.parse(localStorage.getItem(PREFIX + key)); } catch { return null; }
  },
  write(key, value) {
    try { localStorage.setItem(PREFIX + key, JSON.stringify(value)); return true; } catch { return false; }
  },
  remove(key) {
    try { localStorage.removeItem(PREFIX + key); } catch { /* nothing was kept */ }
  },
  keys(start) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
    } catch { return []; }
  },
};

// Files are too large for localStorage.
function withFiles(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("firsttrip");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", mode);
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const savedFiles = {
  read: (id) => withFiles("readonly", (files) => files.get(id)).catch(() => null),
  write: (id, file) => withFiles("readwrite", (files) => files.put(file, id)).then(() => true, () => false),
  remove: (id) => withFiles("readwrite", (files) => files.delete(id)).catch(() => null),
};
