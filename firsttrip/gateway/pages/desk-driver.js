import { byId, call, clock, keepingTheEndInView, make, newId, showList, stepItem } from "./common.js";

const LABELS = { unanswered: "", no: "Says no", yes: "Says yes", verified: "Verified", rejected: "Rejected" };
const READINGS = { yes: "Yes", no: "No", middle: "No answer" };
const TROUBLE = { failed: "not delivered", unsettled: "may not have been sent", cancelled: "not sent", queued: "waiting to go out" };

let driver = null;
let wanted = null;
let draftId = newId();
const drafts = new Map();

export const tell = (text) => { byId("notice").textContent = text; };
export const who = ({ name, phone, driver_id }) => name || phone || `Web visitor ${driver_id.slice(0, 6)}`;

// Runs one action of staff's, says how it went, and has the page read everything again.
export async function attempt(action) {
  try {
    tell((await action()) ?? "");
  } catch (error) {
    tell(error.status ? error.message : "The server could not be reached. Try again.");
  }
  dispatchEvent(new Event("acted"));
}

const act = (action, json = {}) => call(`/staff/api/drivers/${driver.driver_id}/${action}`, { json });

function readingItem(message, { question, label, probabilities, acted, position, corrected }) {
  const buttons = Object.entries(READINGS).map(([choice, title]) => make("button", {
    type: "button",
    "aria-pressed": String(choice === (corrected ?? (acted || label === "middle" ? label : null))),
    click: () => attempt(async () => (await act("corrections", { message_id: message.id, position, label: choice })).result),
  }, title));
  const how = `${READINGS[label].toLowerCase()}, ${Math.floor(100 * probabilities[label])}%${acted ? "" : ", and not recorded"}`;
  return make(
    "div",
    { class: `reading soft ${acted ? "" : "unsure"}`, role: "group", "aria-label": `Reading of "${message.text}"` },
    make("span", {}, `${question} Read as ${how}.${corrected ? " Labelled by staff." : ""}`),
    buttons,
  );
}

function messageItem(message) {
  const { sender, text, files, time, channel, status, cause } = message;
  const trouble = sender === "driver" ? status === "failed" && "not answered" : TROUBLE[status];
  return make(
    "li",
    { class: `message ${sender} ${sender === "driver" ? "" : "mine"}` },
    make("p", { class: "bubble" }, [files ? "(photo)" : "", text].join(" ").trim()),
    make("p", { class: "soft sentence" }, `${sender}, ${channel === "sms" ? "SMS" : "web"}, ${clock(time)} `, trouble && make("span", { class: "trouble" }, trouble)),
    sender !== "driver" && ["failed", "unsettled"].includes(status) && make(
      "p",
      { class: "soft" },
      `${cause ?? "Twilio could not say whether it went."} `,
      make("button", { type: "button", click: () => attempt(async () => (await act("resend", { message: message.id })).result) }, "Send again"),
    ),
    message.readings.map((reading) => readingItem(message, reading)),
  );
}

// `choices` holds a title, the step, and the events for approving and rejecting it.
function decisionForm(choices, chosen, photo) {
  const options = choices.map(({ title, step }, at) => make("option", { value: at, selected: !!step && step === chosen }, title));
  const select = make("select", { "aria-label": "What is decided", required: true }, make("option", { value: "" }, "Choose"), options);
  const reason = make("input", { "aria-label": "Reason for a rejection", placeholder: "Reason, which the driver is told", maxlength: 300 });
  let id = newId();
  const submit = (event) => {
    event.preventDefault();
    const { title, step, types } = choices[select.value];
    const type = types[event.submitter.value];
    if (!type) return tell(`${title} cannot be rejected here.`);
    const why = type === "document_rejected" ? reason.value : "";
    attempt(async () => {
      await act("decisions", { id, type, step, reason: why, photo, photos: driver.photos.length });
      [id, reason.value, select.value] = [newId(), "", ""];
      return driver.handed_over ? "Recorded. The driver is told when you hand back." : "Recorded.";
    });
  };
  const reject = make("button", { class: "danger", value: 1 }, "Reject"); // first, since Enter in the reason presses it
  return make("form", { class: "decision", submit }, select, reason, reject, make("button", { class: "primary", value: 0 }, "Approve"));
}

function choices(everything) {
  const titled = (name) => name[0].toUpperCase() + name.slice(1);
  const documents = driver.steps
    .filter(({ id, kind }) => ["document", "task"].includes(kind) && id !== "first_trip")
    .map(({ id, name }) => ({ title: titled(name), step: id, types: ["document_approved", "document_rejected"] }));
  return !everything ? documents : [
    ...documents,
    { title: "Background check", types: ["background_check_cleared", "background_check_failed"] },
    { title: "Approval to drive", types: ["approved", "not_approved"] },
    { title: "First trip", types: ["first_trip"] },
  ];
}

function photoItem({ address, step, time, reviewed, number }) {
  const name = driver.steps.find(({ id }) => id === step)?.name ?? "not filed";
  const image = make("img", { src: address, alt: `Photo: ${name}`, error: () => image.replaceWith("Open the file") });
  return make(
    "li",
    { class: reviewed ? "reviewed" : "to-review" },
    make("a", { href: address, target: "_blank" }, image),
    make("p", { class: "soft sentence" }, `${name}, ${clock(time)}${reviewed ? ", reviewed" : ""}`),
    !reviewed && decisionForm(choices(false), step, number),
  );
}

export async function showDriver(id) {
  wanted = id;
  if (driver && driver.driver_id !== id) {
    drafts.set(driver.driver_id, byId("text").value);
    driver = null;
  }
  if (!driver) byId("thread").hidden = byId("record").hidden = true;
  byId("nobody").hidden = !!id;
  const found = id && (await call(`/staff/api/drivers/${encodeURIComponent(id)}`));
  if (!found || wanted !== id) return;
  const isNew = !driver;
  driver = found;
  byId("thread").hidden = byId("record").hidden = false;
  byId("who").textContent = who(driver);
  byId("about").textContent = [
    driver.name && driver.phone, driver.city, driver.arm && `arm ${driver.arm}`, driver.opted_out && "opted out of texts",
    driver.background_check && `background check ${driver.background_check}`, driver.handed_over && "the assistant is silent",
  ].filter(Boolean).join(" · ");
  byId("hand").textContent = driver.handed_over ? "Hand back" : "Take over";
  const photos = driver.photos.map((photo, number) => ({ ...photo, number, address: `/staff/api/photos/${id}/${number}` }));
  showList(byId("photos"), photos.reverse(), photoItem);
  showList(byId("steps"), driver.steps, (step) => stepItem(step, LABELS));
  showList(byId("decision"), [[id, driver.city]], () => make("li", {}, decisionForm(choices(true))));
  keepingTheEndInView(byId("scroller"), () => showList(byId("messages"), driver.messages, messageItem), isNew);
  if (isNew) {
    byId("text").value = drafts.get(id) ?? "";
    byId("scores").textContent = "";
    byId("who").focus();
  }
}

byId("hand").addEventListener("click", () => attempt(async () => { await act(driver.handed_over ? "hand-back" : "take-over"); }));
byId("handled").addEventListener("click", () => attempt(async () => { await act("handled"); }));
byId("text").addEventListener("input", () => { [draftId, byId("scores").textContent] = [newId(), ""]; });
byId("suggest").addEventListener("click", () => byId("composer").reportValidity() && attempt(async () => {
  const [asked, note] = [wanted, byId("text").value];
  const { text, politeness, positivity, source } = await act("suggestion", { text: note });
  if (asked !== wanted || note !== byId("text").value) return;
  byId("text").value = text;
  byId("scores").textContent = `Politeness ${politeness.toFixed(2)}, positivity ${positivity.toFixed(2)}${source === "model" ? "" : ", not reworded"}`;
  byId("text").focus();
}));
byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    await act("messages", { id: draftId, text: byId("text").value });
    [draftId, byId("text").value, byId("scores").textContent] = [newId(), "", ""];
  });
});
