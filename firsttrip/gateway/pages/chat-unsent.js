// What the driver has sent and the server does not show yet. Each is kept under its own key, so tabs overwrite nothing.
import { newId, pause } from "./common.js";
import { saved, savedFiles } from "./storage.js";

const STALLED_AFTER = 20; // seconds without progress
const BETWEEN_TRIES = 2;
const BETWEEN_STALLED_TRIES = 30;

const isFinal = (status) => status >= 400 && status < 500 && ![401, 408, 429].includes(status);

// An item's `state` is waiting, sending, retrying, failed or sent.
export class Unsent {
  items = [];
  #token;
  #changed;
  #running = false;
  #prefix = null;
  #cancelled = null;

  constructor(token, changed) {
    [this.#token, this.#changed] = [token, changed];
  }

  // A signed-in visitor's are kept apart, under their id.
  async load(owner) {
    const prefix = owner ? `unsent-by.${owner}.` : "unsent.";
    if (prefix === this.#prefix) return;
    if (this.#prefix) this.items = []; // the visit has run out, and they were another's
    this.#prefix = prefix;
    (saved.read("unsent") ?? []).forEach((item, time) => saved.write(`unsent.${item.id}`, { ...item, time })); // once a list
    saved.remove("unsent");
    const kept = saved.keys(prefix).map((key) => ({ ...saved.read(key), state: "waiting", kept: true, isFromBefore: true }));
    for (const item of kept.filter(({ hasFile }) => hasFile)) {
      item.file = await savedFiles.read(item.id);
      if (!item.file) Object.assign(item, { state: "failed", error: "The photo could not be kept. Pick it again." });
    }
    this.items.unshift(...kept.sort((one, other) => one.time - other.time));
    this.#changed();
  }

  async add(text, seen, file) {
    // One that seemed unsent may have arrived, so the same words sent again keep their id.
    const id = !file && this.#cancelled?.text === text ? this.#cancelled.id : newId();
    this.#cancelled = null;
    const record = { id, text, seen, hasFile: !!file, time: Math.max(Date.now(), (this.items.at(-1)?.time ?? 0) + 1) };
    const isWritten = !!this.#prefix && saved.write(this.#prefix + record.id, record);
    const item = { ...record, file, state: "waiting", kept: isWritten && !file };
    this.items.push(item);
    this.#changed();
    this.flush();
    if (!file) return;
    // A copy, since the picked file may be gone by the next visit.
    item.kept = isWritten && (await savedFiles.write(item.id, new Blob([await file.arrayBuffer()], { type: file.type })));
    if (!this.items.includes(item)) savedFiles.remove(item.id);
    this.#changed();
  }

  remove(id) {
    const item = this.items.find((each) => each.id === id);
    this.items = this.items.filter((each) => each !== item);
    item?.request?.abort();
    saved.remove(this.#prefix + id);
    if (item?.hasFile) savedFiles.remove(id);
  }

  cancel(id) {
    this.#cancelled = this.items.find((each) => each.id === id && !each.hasFile && each.state === "retrying");
    this.remove(id);
  }

  retry(id) {
    this.#update(this.items.find((each) => each.id === id), { state: "waiting", notBefore: 0 });
    this.flush();
  }

  async flush() {
    if (this.#running || !this.#token()) return;
    this.#running = true;
    for (let due; (due = this.items.filter(({ state }) => ["waiting", "retrying"].includes(state))).length; ) {
      // A photo that has stalled lets later texts pass.
      const item = due.find(({ notBefore }) => !(notBefore > Date.now()));
      if (!item || !(await this.#send(item))) await pause(item ? BETWEEN_TRIES : 0.2);
    }
    this.#running = false;
  }

  // False when the next one had better wait too.
  async #send(item) {
    if (item.kept && !saved.read(this.#prefix + item.id)) {
      this.remove(item.id); // another tab has sent or cancelled it
      this.#changed();
      return true;
    }
    if (item.state === "waiting") this.#update(item, { state: "sending" });
    const { status, error, stalled } = await this.#post(item);
    if (!this.items.includes(item)) return true;
    if (status === 202) this.#update(item, { state: "sent" });
    else if (isFinal(status)) this.#update(item, { state: "failed", error: error ?? "The server refused it. Press Retry, or press Cancel and send something smaller." });
    else {
      const notBefore = stalled && item.file ? Date.now() + BETWEEN_STALLED_TRIES * 1000 : 0;
      this.#update(item, { state: "retrying", error: status === 429 ? error : null, notBefore });
      return notBefore > 0;
    }
    return true;
  }

  // Not fetch, which reports no progress.
  #post(item) {
    const { id, text, seen, file } = item;
    const request = (item.request = new XMLHttpRequest());
    let stalled = false;
    let timer;
    const watch = () => {
      clearTimeout(timer);
      timer = setTimeout(() => { stalled = true; request.abort(); }, STALLED_AFTER * 1000);
    };
    request.open("POST", file ? `chat/photos?${new URLSearchParams({ id, text, seen })}` : "chat/messages");
    request.setRequestHeader("Authorization", `Bearer ${this.#token()}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      watch();
      if (file && total) this.#update(item, { state: "sending", percent: Math.floor((100 * loaded) / total) });
    };
    return new Promise((resolve) => {
      request.onloadend = () => {
        clearTimeout(timer);
        resolve({ status: request.status, error: request.response?.error, stalled });
      };
      watch();
      request.send(file ?? JSON.stringify({ id, text, seen }));
    });
  }

  #update(item, changes) {
    Object.assign(item, { percent: null }, changes);
    this.#changed();
  }
}
