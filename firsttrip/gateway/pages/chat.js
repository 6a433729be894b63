import { Unsent } from "./chat-unsent.js";
import { byId, call, keepingTheEndInView, make, pause, showList, stepItem } from "./common.js";
import { saved, savedForTab } from "./storage.js";

const MAX_BYTES = 20_000_000;
const LONGEST_CAPTION = 6000; // as part of an address
const LABELS = {
  unanswered: "To do", no: "Not yet", yes: "You said done", verified: "Verified by our team", rejected: "Not accepted",
  "requirement yes": "You said yes", "requirement no": "You said no", "consent yes": "Given", "consent no": "Declined",
  "approval unanswered": "Up to our team", "approval verified": "Approved",
};
const VERDICTS = { approved: "Accepted by our team", rejected: "Not accepted", dismissed: "Not needed" };
const OFFLINE = "Reconnecting.";

// A visitor whom the company's site has signed in is remembered only by this tab, and never shares the browser's own chat.
const visitor = new URLSearchParams(location.hash.slice(1)).get("visitor");
const isVisitor = visitor !== null;
const identity = isVisitor ? { in: savedForTab, key: `visit.${visitor}` } : { in: saved, key: "token" };

let token = identity.in.read(identity.key);
let state = null;
const unsent = new Unsent(() => token, () => render());
const pictures = new Map();

const authorised = (options) => ({ ...options, headers: { Authorization: `Bearer ${token}` } });
const tell = (text) => { byId("notice").textContent = text; };

function withLinks(text) {
  const parts = text.split(/(https?:\/\/\S*[^\s.,!?)])/);
  return parts.map((part, at) => (at % 2 ? make("a", { href: part, target: "_blank", rel: "noreferrer" }, part.split("://")[1]) : part));
}

// Until there is a picture, or where there is none, as of a PDF, it is a word.
function picture(key, load) {
  const holder = make("p", { class: "picture" }, "Photo");
  if (!pictures.has(key)) pictures.set(key, load().then(URL.createObjectURL, () => void pictures.delete(key)));
  pictures.get(key).then((address) => address && make("img", { src: address, alt: "Your photo", load: ({ target }) => keepingTheEndInView(byId("scroller"), () => holder.replaceChildren(target)) }));
  return holder;
}

function photoItem({ number, step, verdict }, documents, messageId) {
  const load = () => fetch(`chat/photos/${number}`, authorised()).then((answer) => (answer.ok ? answer.blob() : Promise.reject(answer)));
  const change = ({ target }) => call(`chat/photos/${number}`, authorised({ json: { step: target.value } })).catch((error) => {
    target.value = step ?? "";
    tell(error.status ? error.message : "That was not changed, since we are offline. Choose it again once you are connected.");
  });
  const options = documents.map(({ id, name }) => make("option", { value: id, selected: id === step }, name));
  const filed = verdict
    ? [documents.find(({ id }) => id === step)?.name, VERDICTS[verdict]].filter(Boolean).join(": ")
    : make("label", {}, "Filed under ", make("select", { change }, !step && make("option", { value: "", selected: true, disabled: true }, "nothing yet"), options));
  return [picture(`${messageId} ${number}`, load), make("p", { class: "soft sentence" }, filed)];
}

function messageItem({ id, sender, text, files, photos, documents }) {
  const mine = sender === "driver";
  return make(
    "li",
    { class: `message ${mine ? "mine" : sender}` },
    make("span", { class: "unseen" }, { driver: "You: ", assistant: "Assistant: " }[sender]),
    files > 0 && !photos.length && make("p", { class: "picture" }, "Photo"),
    photos.flatMap((photo) => photoItem(photo, documents, id)),
    text && make("p", { class: "bubble" }, mine ? text : withLinks(text)),
    sender === "staff" && make("p", { class: "soft" }, "From our team"),
  );
}

function stateOf({ state: now, percent, error, kept }) {
  const keeping = kept ? "It is kept, and goes out by itself." : "Keep this page open.";
  return {
    waiting: `Waiting to go. ${keeping}`,
    sending: percent == null ? "Sending" : `Sending, ${percent}%`,
    retrying: `Not sent yet. ${error ?? keeping}`,
    failed: `Not sent. ${error}`,
    sent: "Sent",
  }[now];
}

// Its words change in place, so that its buttons stay under the finger.
function unsentItem({ id }) {
  const { text, file, hasFile } = unsent.items.find((item) => item.id === id);
  const cancel = () => {
    unsent.cancel(id);
    byId("text").value = [text, byId("text").value].filter(Boolean).join(" ");
    byId("text").focus();
    render();
  };
  return make(
    "li",
    { class: "message mine", "data-unsent": id },
    hasFile && picture(id, async () => file ?? Promise.reject(file)),
    text && make("p", { class: "bubble" }, text),
    make("p", { class: "soft state" }),
    make(
      "p",
      { class: "soft choices" },
      make("button", { type: "button", class: "retry", click: () => unsent.retry(id) }, "Retry"),
      make("button", { type: "button", click: cancel }, "Cancel"),
    ),
  );
}

function renderUnsent() {
  showList(byId("unsent"), unsent.items.map(({ id }) => ({ id })), unsentItem);
  unsent.items.forEach((item, at) => {
    const [words, choices, retry] = [".state", ".choices", ".retry"].map((part) => byId("unsent").children[at].querySelector(part));
    if (words.textContent !== stateOf(item)) words.textContent = stateOf(item);
    choices.hidden = item.state === "sent" || (item.state === "sending" && !item.hasFile);
    retry.hidden = !["retrying", "failed"].includes(item.state) || (item.hasFile && !item.file);
  });
}

function renderChecklist() {
  const done = state.steps.filter((step) => ["yes", "verified"].includes(step.state) || (step.optional && step.state === "no")).length;
  byId("count").textContent = `${done} of ${state.steps.length} steps`;
  byId("progress").value = done / state.steps.length;
  const city = { id: "city", name: "city", state: state.city ? "yes" : "unanswered", value: state.city };
  const check = { id: "background_check", name: "background check", state: "verified", value: "Cleared" };
  showList(byId("steps"), [...(state.has_cities ? [city] : []), ...state.steps, ...(state.check_cleared ? [check] : [])], (step) => stepItem(step, LABELS));
}

function render(toEnd = false) {
  keepingTheEndInView(byId("scroller"), () => {
    for (const { id } of state?.messages ?? []) if (unsent.items.some((item) => item.id === id)) unsent.remove(id);
    renderUnsent();
    if (!state) return;
    document.title = byId("title").textContent = state.title;
    if (state.has_logo && !byId("logo").src) Object.assign(byId("logo"), { src: "logo", hidden: false });
    byId("speaker").textContent = state.with_staff ? "A person on our team has this chat" : "Automated assistant";
    byId("intro").hidden = state.messages.length + unsent.items.length > 0;
    byId("typing").hidden = !state.typing;
    renderChecklist();
    const documents = state.steps.filter(({ kind }) => kind === "document").map(({ id, name }) => ({ id, name }));
    showList(byId("messages"), state.messages.map((message) => (message.photos.length ? { ...message, documents } : message)), messageItem);
    showList(byId("quick"), unsent.items.some((item) => item.state !== "failed") ? [] : state.quick_replies, quickReply);
  }, toEnd);
}

function quickReply(text) {
  const click = (event) => {
    if (event.detail === 0) byId("text").focus(); // by keyboard: the button is about to go
    if (event.detail < 2) send(text); // the second half of a double tap must not answer the next question
  };
  return make("button", { type: "button", click }, text);
}

// `seen` is fixed now, so that a message that goes out late still answers the question that was on the screen.
function send(text, file) {
  tell(byId("notice").textContent === OFFLINE ? OFFLINE : "");
  unsent.add(text, state?.messages.findLast((message) => message.sender !== "driver")?.id ?? 0, file);
  render(true);
}

function takeTyped() {
  const text = byId("text").value.trim();
  byId("text").value = "";
  return text;
}

async function signIn() {
  const link = new URLSearchParams(location.hash.slice(1)).get("link");
  if (!link && token) return;
  const earlier = identity.in.read(identity.key);
  const isAnothers = link && earlier && earlier.split(".")[0] !== link.split(".")[0];
  if (isAnothers) token = null;
  try {
    const { token: given } = await call("chat/session", { json: link ? { link } : { visitor } });
    // What an earlier visit left unsent belongs to the chat that this browser had.
    const others = isAnothers ? unsent.items.filter((item) => item.isFromBefore) : [];
    others.forEach(({ id }) => unsent.remove(id));
    if (others.length) tell("This link opens another chat, so the messages left unsent in the earlier one were dropped.");
    identity.in.write(identity.key, (token = given));
  } catch (error) {
    if (error.status !== 401 || !token) throw error;
    tell(error.message);
  }
  if (link) history.replaceState(null, "", location.pathname + location.search);
}

async function follow() {
  if (!isVisitor) await unsent.load();
  for (let version = ""; ; ) {
    try {
      await signIn();
      if (isVisitor) await unsent.load(token.split(".")[0]);
      unsent.flush();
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
  const text = takeTyped();
  if (text) send(text);
});
byId("attach").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  if (file?.size > MAX_BYTES) tell(`That file is over the limit of ${MAX_BYTES / 1e6} MB.`);
  else if (file) send(encodeURIComponent(byId("text").value).length < LONGEST_CAPTION ? takeTyped() : "", file);
  target.value = "";
});
addEventListener("hashchange", () => location.reload());
addEventListener("beforeunload", (event) => {
  if (unsent.items.some((item) => !item.kept && item.state !== "sent")) event.preventDefault();
});
follow();
