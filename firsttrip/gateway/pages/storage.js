// What a page keeps in the browser. A browser may refuse that, as inside another site's frame, and `write` then says so.
const PREFIX = "firsttrip.";

const keptIn = (name) => ({
  read(key) {
    try { return JSON.parse(window[name].getItem(PREFIX + key)); } catch { return null; }
  },
  write(key, value) {
    try { window[name].setItem(PREFIX + key, JSON.stringify(value)); return true; } catch { return false; }
  },
  remove(key) {
    try { window[name].removeItem(PREFIX + key); } catch { /* nothing was kept */ }
  },
  keys(start) {
    try {
      return Object.keys(window[name]).filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
    } catch { return []; }
  },
});

export const saved = keptIn("localStorage");
export const savedForTab = keptIn("sessionStorage");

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
