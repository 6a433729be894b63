// Drafts and messages on their way are kept in the browser. One on its way has left the box, and so cannot go twice.
import { byId, make, newId, pause, showList } from "./common.js";
import { act, attempt, desk, inWords, tell } from "./desk-shared.js";
import { saved } from "./storage.js";

const BOXES = ["text", "note"];

let driver = null;
let isNoting = false;
const onTheirWay = new Map();
const lines = new Map(); // for each driver, the last delivery, which the next one waits for

const key = (kind, rest) => `desk.${desk.member.name}.${kind}.${rest}`;
const keepDraft = (box) => driver && saved.write(key(box, driver.driver_id), byId(box).value);

function render() {
  const theirs = [...onTheirWay.values()].filter((message) => message.driver_id === driver?.driver_id);
  showList(byId("unsent"), theirs, ({ text }) => make("li", { class: "message mine" }, make("p", { class: "bubble" }, text), make("p", { class: "soft" }, "Sending")));
}

function backToDraft({ driver_id, text }) {
  const isOpen = driver_id === driver?.driver_id;
  const draft = [text, isOpen ? byId("text").value : saved.read(key("text", driver_id))].filter(Boolean).join("\n");
  saved.write(key("text", driver_id), draft);
  if (isOpen) byId("text").value = draft;
}

function enqueue(message) {
  const kept = key("unsent", message.id);
  onTheirWay.set(message.id, message);
  saved.write(kept, message);
  render();
  lines.set(message.driver_id, Promise.resolve(lines.get(message.driver_id)).then(() => deliver(message, kept)));
}

async function deliver(message, kept) {
  for (;;) {
    try {
      await act(message, "messages", { id: message.id, text: message.text });
      break;
    } catch (error) {
      if (error.status === 401) return void onTheirWay.delete(message.id); // it goes after the next login
      if (error.status < 500) {
        if (error.status !== 404) backToDraft(message);
        tell(`Your message was not sent. ${inWords(error)}`);
        break;
      }
      await pause(2);
    }
  }
  saved.remove(kept);
  onTheirWay.delete(message.id);
  render();
  dispatchEvent(new Event("acted"));
}

export function resumeSending() {
  const kept = saved.keys(key("unsent", "")).map(saved.read).filter(({ id }) => !onTheirWay.has(id));
  kept.sort((one, other) => one.time - other.time).forEach(enqueue);
}

export function writeTo(shown) {
  if (shown?.driver_id !== driver?.driver_id) {
    for (const box of BOXES) byId(box).value = (shown && saved.read(key(box, shown.driver_id))) ?? "";
    byId("scores").textContent = "";
  }
  driver = shown;
  render();
}

export const dropDraftsFor = (id) => BOXES.forEach((box) => saved.remove(key(box, id)));
export const dropAllDrafts = () => saved.keys(`desk.${desk.member.name}.`).forEach(saved.remove);

for (const box of BOXES) byId(box).addEventListener("input", () => keepDraft(box));
byId("text").addEventListener("input", () => { byId("scores").textContent = ""; });
byId("suggest").addEventListener("click", () => byId("composer").reportValidity() && attempt(async () => {
  const [asked, note] = [driver, byId("text").value];
  const { text, politeness, positivity, source } = await act(asked, "suggestion", { text: note });
  if (asked.driver_id !== driver?.driver_id || note !== byId("text").value) return;
  byId("text").value = text;
  keepDraft("text");
  byId("scores").textContent = `Politeness ${politeness.toFixed(2)}, positivity ${positivity.toFixed(2)}${source === "model" ? "" : ", not reworded"}`;
  byId("text").focus();
}));
byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = byId("text").value.trim();
  if (!text) return tell("Type a message first.");
  [byId("text").value, byId("scores").textContent] = ["", ""];
  keepDraft("text");
  tell("");
  enqueue({ id: newId(), time: Date.now(), driver_id: driver.driver_id, version: driver.version, text });
});
byId("noting").addEventListener("submit", (event) => {
  event.preventDefault();
  const [noted, text] = [driver, byId("note").value];
  if (isNoting) return;
  isNoting = true;
  attempt(async () => {
    await act(noted, "notes", { text }).finally(() => { isNoting = false; });
    saved.remove(key("note", noted.driver_id));
    if (noted.driver_id === driver?.driver_id) byId("note").value = byId("note").value.replace(text, "");
    keepDraft("note");
  });
});
