import { byId, call, keepingTheEndInView, make, newId, pause, showList, stepItem } from "./common.js";

const MAX_BYTES = 20_000_000;
const LABELS = {
  unanswered: "To do", no: "Not yet", yes: "You said done", verified: "Verified", rejected: "Not accepted",
  "requirement yes": "You said yes", "requirement no": "You said no", "consent yes": "Given", "consent no": "Declined",
  "approval unanswered": "Up to our team", "approval verified": "Approved",
};
const OFFLINE = "Reconnecting. What you send is kept, and goes out when we are back.";

// A browser may refuse storage inside another site's frame. The chat then lasts as long as the page.
const saved = {
  read(key) { try { return JSON.parse(localStorage.getItem(`firsttrip.${key}`)); } catch { return null; } },
  write(key, value) { try { localStorage.setItem(`firsttrip.${key}`, JSON.stringify(value)); } catch { /* see above */ } },
};

let token = saved.read("token");
let unsent = saved.read("unsent") ?? [];
let state = null;
let sending = false;

const authorised = (options) => ({ ...options, headers: { Authorization: `Bearer ${token}` } });
const tell = (text) => { byId("notice").textContent = text; };
const isFinal = (error) => error.status >= 400 && error.status < 500 && ![401, 408, 429].includes(error.status);

function withLinks(text) {
  const parts = text.split(/(https?:\/\/\S*[^\s.,!?)])/);
  return parts.map((part, at) => (at % 2 ? make("a", { href: part, target: "_blank", rel: "noreferrer" }, part.split("://")[1]) : part));
}

function messageItem({ sender, text, files, waiting }) {
  const mine = sender === "driver";
  const words = [files ? "Photo sent" : "", text].filter(Boolean).join(": ");
  return make(
    "li",
    { class: `message ${mine ? "mine" : sender}` },
    make("span", { class: "unseen" }, { driver: "You: ", assistant: "Assistant: " }[sender]),
    make("p", { class: "bubble" }, mine ? (waiting && files ? "Photo" : words) : withLinks(text)),
    sender === "staff" && make("p", { class: "soft" }, "From our team"),
    waiting && make("p", { class: "soft" }, "Sending"),
  );
}

function render(toEnd = false) {
  if (!state) return;
  const stored = new Set(state.messages.map((message) => message.id));
  keep(unsent.filter((item) => !stored.has(item.id)));
  const waiting = unsent.map(({ id, text, file }) => ({ id, sender: "driver", text, files: !!file, waiting: true }));
  const done = state.steps.filter((step) => ["yes", "verified"].includes(step.state)).length;
  keepingTheEndInView(byId("scroller"), () => {
    document.title = byId("title").textContent = state.company ? `Drive with ${state.company}` : "Driver sign-up";
    byId("speaker").textContent = state.with_staff ? "A person on our team has this chat" : "Automated assistant";
    byId("count").textContent = `${done} of ${state.steps.length} steps`;
    byId("progress").value = done / state.steps.length;
    byId("intro").hidden = state.messages.length + unsent.length > 0;
    byId("typing").hidden = !state.typing;
    showList(byId("steps"), state.steps, (step) => stepItem(step, LABELS));
    showList(byId("messages"), [...state.messages, ...waiting], messageItem);
    showList(byId("quick"), unsent.length ? [] : state.quick_replies, quickReply);
  }, toEnd);
}

function quickReply(text) {
  const click = (event) => {
    if (event.detail === 0) byId("text").focus(); // by keyboard: the button is about to go
    if (event.detail < 2) send(text); // the second half of a double tap must not answer the next question
  };
  return make("button", { type: "button", click }, text);
}

function keep(items) {
  unsent = items;
  saved.write("unsent", unsent.filter((item) => !item.file));
}

// `seen` is fixed now, so that a message that goes out late still answers the question that was on the screen.
function send(text, file) {
  const seen = state?.messages.findLast((message) => message.sender !== "driver")?.id ?? 0;
  keep([...unsent, { id: newId(), text, seen, file }]);
  tell("");
  render(true);
  flush();
}

async function flush() {
  if (sending || !token) return;
  sending = true;
  for (let item; (item = unsent.find((each) => !each.accepted)); ) {
    const { id, text, seen, file } = item;
    try {
      if (file) await call(`chat/photos?${new URLSearchParams({ id, text, seen })}`, authorised({ method: "POST", body: file }));
      else await call("chat/messages", authorised({ json: { id, text, seen }, signal: AbortSignal.timeout(15000) }));
      item.accepted = true;
      if (byId("notice").textContent === OFFLINE) tell("");
    } catch (error) {
      tell(isFinal(error) || error.status === 429 ? error.message : OFFLINE);
      if (isFinal(error)) {
        keep(unsent.filter((each) => each !== item));
        byId("text").value ||= text;
        render();
      } else await pause(2);
    }
  }
  sending = false;
}

async function signIn() {
  const link = new URLSearchParams(location.hash.slice(1)).get("link");
  if (!link && token) return;
  if (link && token?.split(".")[0] !== link.split(".")[0]) { // this browser's chat is another driver's
    token = null;
    unsent = [];
  }
  try {
    ({ token } = await call("chat/session", { json: link ? { link } : {} }));
    keep(unsent);
    saved.write("token", token);
  } catch (error) {
    if (error.status !== 401 || !token) throw error;
    tell(error.message);
  }
  history.replaceState(null, "", location.pathname + location.search);
}

async function follow() {
  for (let version = ""; ; ) {
    try {
      await signIn();
      flush();
      const first = !state;
      state = await call(`chat/state?version=${version}`, authorised({ signal: AbortSignal.timeout(40000) }));
      version = state.version;
      if (byId("notice").textContent === OFFLINE) tell("");
      render(first);
    } catch (error) {
      version = "";
      if (error.status === 401 && !token) {
        // An expired link must not start a second sign-up for the same person.
        byId("composer").hidden = true;
        return tell(error.message);
      }
      if (error.status === 401) token = null;
      tell(OFFLINE);
      await pause(2);
    }
  }
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = byId("text").value.trim();
  byId("text").value = "";
  if (text) send(text);
});
byId("attach").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  if (file?.size > MAX_BYTES) tell(`That file is over the limit of ${MAX_BYTES / 1e6} MB.`);
  else if (file) send("", file);
  target.value = "";
});
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => {
  if (unsent.some((item) => item.file && !item.accepted)) event.preventDefault(); // a file cannot be kept over a reload
});
follow();
