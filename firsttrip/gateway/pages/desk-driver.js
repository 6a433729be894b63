import { byId, clock, keepingTheEndInView, make, showList, stepItem } from "./common.js";
import { dropDraftsFor, writeTo } from "./desk-composer.js";
import { correct, decide, decidePhoto, erase, undo } from "./desk-decisions.js";
import { act, attempt, desk, isAdmin, loadDriver, tell, who } from "./desk-shared.js";
import { view } from "./desk-viewer.js";

const LABELS = { unanswered: "", no: "Says no", yes: "Says yes", verified: "Verified", rejected: "Rejected", "approval verified": "Approved", "check verified": "Cleared", "check rejected": "Failed" };
const READINGS = { yes: "Yes", no: "No", middle: "No answer" };
const TROUBLE = { failed: "not delivered", unsettled: "may not have been sent", cancelled: "not sent", queued: "waiting to go out" };
const VERDICTS = { approved: "approved", rejected: "rejected", dismissed: "set aside" };
const NOTE = "left a note";
// What can be decided about a step: the button, and the event.
const DECISIONS = {
  document: { Approve: "document_approved", Reject: "document_rejected" },
  check: { Pass: "background_check_cleared", Fail: "background_check_failed" },
  approval: { Approve: "approved", Refuse: "not_approved" },
  trip: { Record: "first_trip" },
};

let driver = null;
let wanted = null;

const button = (title, label, click, more = {}) => make("button", { type: "button", "aria-label": label, click, ...more }, title);

function readingItem(message, { question, label, probabilities, acted, position, corrected }) {
  const buttons = Object.entries(READINGS).map(([choice, title]) => button(
    title,
    null,
    () => correct(driver, `Read it as ${title.toLowerCase()}`, "corrections", { message_id: message.id, position, label: choice }),
    { "aria-pressed": String(choice === (corrected ?? (acted || label === "middle" ? label : null))) },
  ));
  const how = `${READINGS[label].toLowerCase()}, ${Math.floor(100 * probabilities[label])}%${acted ? "" : ", and not recorded"}`;
  return make(
    "div",
    { class: `reading soft ${acted ? "" : "unsure"}`, role: "group", "aria-label": `Reading of "${message.text}"` },
    make("span", {}, `${question} Read as ${how}.${corrected ? " Labelled by staff." : ""}`),
    buttons,
  );
}

function messageItem(message) {
  const { id, sender, text, files, time, channel, status, cause } = message;
  const trouble = sender === "driver" ? status === "failed" && "not answered" : TROUBLE[status];
  const mayResend = sender !== "driver" && ["failed", "unsettled"].includes(status);
  return make(
    "li",
    { class: `message ${sender} ${sender === "driver" ? "" : "mine"}` },
    make("p", { class: "bubble" }, [files ? "(photo)" : "", text].join(" ").trim()),
    make("p", { class: "soft sentence" }, `${sender}, ${channel === "sms" ? "SMS" : "web"}, ${clock(time)} `, trouble && make("span", { class: "trouble" }, trouble)),
    mayResend && make("p", { class: "soft small-buttons" }, cause ?? "Twilio could not say whether it went.", button("Send again", null, () => attempt(() => act(driver, "resend", { message: id })))),
    message.readings.map((reading) => readingItem(message, reading)),
  );
}

function photoItem({ id, number, name, time, verdict }) {
  const image = make("img", { src: `/staff/api/photos/${id}/${number}`, alt: `Photo ${number + 1}: ${name}`, error: () => image.replaceWith(`Open file ${number + 1}`) });
  const enlarge = () => view(driver.photos.map((_, each) => ({ id, number: each })), number);
  const title = `photo ${number + 1}`;
  const choices = verdict
    ? [button("Undo", `Undo the decision on ${title}`, () => undo(driver, title, { photo: number }))]
    : Object.entries({ Approve: "approve", Reject: "reject", "Set aside": "dismiss" }).map(([words, choice]) => button(words, `${words} ${title}`, () => decidePhoto(driver, number, choice)));
  return make(
    "li",
    { class: verdict ? "reviewed" : "to-review" },
    button(image, null, enlarge, { class: "enlarge" }),
    make("p", { class: "soft sentence" }, `${name}, ${clock(time)}, ${VERDICTS[verdict] ?? "waits for review"}`),
    make("p", { class: "small-buttons" }, choices),
  );
}

function valueForm({ id, name, value }) {
  const options = driver.options[id]?.map((key) => make("option", { value: key }, key.replaceAll("_", " ")));
  const label = { "aria-label": `New ${name}`, required: true };
  const field = options ? make("select", label, make("option", { value: "" }, "Choose"), options) : make("input", { ...label, maxlength: 100, size: 12 });
  const set = (given) => correct(driver, `Change ${name}`, "values", { step: id, value: given });
  const submit = (event) => {
    event.preventDefault();
    set(field.value);
  };
  return make("form", { class: "small-buttons", submit }, field, make("button", { "aria-label": `Change ${name}` }, "Change"), value && button("Clear", `Clear ${name}`, () => set("")));
}

function decidableStep(step) {
  const { id, name, kind, decided, state } = step;
  if (["choice", "value"].includes(kind)) return stepItem(step, LABELS, valueForm(step));
  const group = id === "first_trip" ? "trip" : kind === "task" ? "document" : kind;
  if (!DECISIONS[group] || (group !== "document" && !isAdmin())) return stepItem(step, LABELS);
  const open = Object.entries(DECISIONS[group]).filter((_, at) => state !== ["verified", "rejected"][at]);
  return stepItem(
    step,
    LABELS,
    make(
      "p",
      { class: "small-buttons" },
      open.map(([words, type]) => button(words, `${words} ${name}`, () => decide(driver, `${words} ${name}`, words, { type, step: id }))),
      decided && button("Undo", `Undo the decision on ${name}`, () => undo(driver, name, { step: id })),
    ),
    decided?.reason && make("p", { class: "soft reason" }, `Reason: ${decided.reason}`),
  );
}

function withBackgroundCheck(steps) {
  const state = { cleared: "verified", failed: "rejected" }[driver.background_check] ?? "unanswered";
  const after = steps.findIndex(({ kind }) => kind === "consent") + 1;
  return after || driver.background_check ? steps.toSpliced(after, 0, { id: "background_check", name: "background check", kind: "check", state }) : steps;
}

function trailItem({ who: person, action, detail, time }) {
  const words = action === NOTE ? [make("strong", {}, person), `: ${detail}`] : [make("strong", {}, person), ` ${action}${detail ? `: ${detail}` : ""}`];
  return make("li", {}, words, make("span", { class: "soft" }, ` ${clock(time)}`));
}

function render(isNew) {
  const id = driver.driver_id;
  byId("who").textContent = who(driver);
  byId("about").textContent = [
    driver.name && driver.phone, driver.city, driver.standing, driver.arm && `experiment arm ${driver.arm}`,
    driver.opted_out && "opted out of texts", driver.handed_over && "the assistant is silent",
  ].filter(Boolean).join(" · ");
  // Two buttons, so that a double click cannot take over and hand back.
  [byId("take-over").disabled, byId("hand-back").disabled] = [driver.handed_over, !driver.handed_over];
  const people = ["", ...new Set([...desk.colleagues, driver.assignee].filter(Boolean))];
  showList(byId("assignee"), people, (name) => make("option", { value: name }, name || "Not assigned"));
  byId("assignee").value = driver.assignee ?? "";
  byId("assignee").hidden = people.length === 1;
  const named = (step) => driver.steps.find((each) => each.id === step)?.name ?? "not filed";
  showList(byId("photos"), driver.photos.map((photo, number) => ({ ...photo, id, number, name: named(photo.step) })).reverse(), photoItem);
  showList(byId("steps"), withBackgroundCheck(driver.steps).map((step) => ({ ...step, decided: driver.decided[step.id] })), decidableStep);
  showList(byId("notes"), driver.trail.filter(({ action }) => action === NOTE).reverse(), trailItem);
  showList(byId("trail"), driver.trail.filter(({ action }) => action !== NOTE), trailItem);
  keepingTheEndInView(byId("scroller"), () => showList(byId("messages"), driver.messages, messageItem), isNew);
  if (isNew) byId("who").focus();
}

function tellOfColleagues(before) {
  const change = driver.trail.find(({ id, who: person, action }) => id > before.version && id <= driver.version && person !== desk.member.name && action !== NOTE && !action.startsWith("viewed"));
  if (change && !byId("notice").textContent.includes(change.who)) tell(`${change.who} just ${change.action}${change.detail ? `: ${change.detail}` : "."}`);
}

function open(found) {
  driver = found;
  byId("thread").hidden = byId("record").hidden = !found;
  byId("work").classList.toggle("with-driver", !!found);
  writeTo(found);
}

function close() {
  open(null);
  for (const list of ["messages", "photos", "steps", "notes", "trail"]) byId(list).replaceChildren();
  byId("who").textContent = byId("about").textContent = "";
}

export async function showDriver(id) {
  wanted = id;
  if (driver?.driver_id !== id) close();
  byId("nobody").hidden = !!id;
  if (!id) return;
  const found = await loadDriver(id).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  if (wanted !== id) return;
  if (!found) {
    close();
    dropDraftsFor(id);
    for (const dialog of ["viewer", "confirm"]) byId(dialog).close();
    history.replaceState(null, "", "#");
    return tell("That driver has been erased, or was never here. Choose another from the queue, or search by name or number.");
  }
  const before = driver;
  if (before && found.version < before.version) return; // an older answer, overtaken
  open(found);
  render(!before);
  if (before) tellOfColleagues(before);
  const last = found.messages.findLast(({ sender }) => sender === "driver");
  if (found.unread && last) await act(found, "read", { message: last.id });
}

byId("take-over").addEventListener("click", () => { byId("text").focus(); attempt(() => act(driver, "take-over")); });
byId("hand-back").addEventListener("click", () => { byId("who").focus(); attempt(() => act(driver, "hand-back")); });
byId("handled").addEventListener("click", () => attempt(() => act(driver, "handled")));
byId("assignee").addEventListener("change", ({ target }) => attempt(() => act(driver, "assignee", { to: target.value || null })));
byId("erase").addEventListener("click", () => erase(driver));
