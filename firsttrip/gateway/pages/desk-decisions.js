// Nothing is decided before staff have seen what the driver will be told.
import { byId, make, newId } from "./common.js";
import { act, attempt, inWords, who } from "./desk-shared.js";

const REASON_TITLES = { told: "Reason, which the driver is told", kept: "Reason, for staff only" };

let open = null;

function body() {
  const { fields, id, driver, reason, documents } = open;
  if (!["decisions", "undo"].includes(open.action)) return fields;
  const chosen = documents ? { step: byId("which").value || null } : {};
  return { id, photos: driver.photos.length, ...fields, ...chosen, ...(reason ? { reason: byId("reason").value.trim() } : {}) };
}

function show({ text = "", delivery = "", warnings = [] }, error = "") {
  byId("preview").textContent = text;
  byId("delivery").textContent = delivery;
  byId("warnings").replaceChildren(...warnings.map((warning) => make("li", { class: "notice" }, warning)));
  byId("confirm-error").textContent = error;
}

// Gives whether the decision can be made as it stands.
async function preview() {
  const [mine, asked] = [open, JSON.stringify(body())];
  const isCurrent = () => mine === open && asked === JSON.stringify(body());
  try {
    if (mine.documents && !byId("which").value) throw Object.assign(new Error("Choose which document it is."), { status: 400 });
    const found = mine.fixed ?? (await act(mine.driver, mine.action, JSON.parse(asked), { preview: 1 }));
    if (!isCurrent()) return false;
    show(found);
    mine.shown = asked;
    return true;
  } catch (error) {
    if (isCurrent()) show({}, inWords(error));
    return false;
  }
}

// Resolves, once the dialog has closed, to whether it was done.
function confirm(wanted) {
  open = { ...wanted, id: newId() };
  byId("confirm-title").textContent = `${wanted.title}: ${who(wanted.driver)}`;
  byId("confirmed").textContent = wanted.button;
  byId("which-label").hidden = !wanted.documents;
  const options = (wanted.documents || []).map(({ id, name }) => make("option", { value: id, selected: id === wanted.fields.step }, name));
  byId("which").replaceChildren(make("option", { value: "" }, "Choose"), ...options);
  byId("reason-label").hidden = !wanted.reason;
  byId("reason-title").textContent = REASON_TITLES[wanted.reason] ?? "";
  byId("reason").value = "";
  show({});
  byId("confirm").returnValue = "";
  byId("confirm").showModal();
  byId(wanted.reason ? "reason" : "cancel").focus(); // a stray Enter decides nothing
  if (wanted.reason !== "told") preview();
  return new Promise((resolve) => {
    byId("confirm").onclose = ({ target }) => target.open || resolve(target.returnValue === "done");
  });
}

export function decide(driver, title, button, fields) {
  const reason = { document_rejected: "told", background_check_failed: "kept", not_approved: "kept" }[fields.type];
  const isOnPhoto = fields.photo != null && fields.type !== "photo_dismissed";
  const documents = isOnPhoto && driver.steps.filter(({ id, kind }) => ["document", "task"].includes(kind) && id !== "first_trip");
  return confirm({ driver, title, button, action: "decisions", fields, reason, documents });
}

export function decidePhoto(driver, photo, verdict) {
  const [button, type] = {
    approve: ["Approve", "document_approved"], reject: ["Reject", "document_rejected"], dismiss: ["Set aside", "photo_dismissed"],
  }[verdict];
  return decide(driver, `${button} photo ${photo + 1}`, button, { type, photo, step: driver.photos[photo].step });
}

export const undo = (driver, title, fields) => confirm({ driver, title: `Undo the decision on ${title}`, button: "Undo", action: "undo", fields });

export const correct = (driver, title, action, fields) => confirm({ driver, title, button: "Change", action, fields });

export function erase(driver) {
  const fixed = { warnings: ["Their messages, photos and record are erased for good. An opt-out stays."] };
  return confirm({ driver, title: "Erase", button: "Erase", action: "erase", fields: {}, fixed });
}

// What is on its way cannot be cancelled.
function holdDialog(isHeld) {
  byId("confirm").oncancel = isHeld ? (event) => event.preventDefault() : null;
  byId("cancel").disabled = byId("confirmed").disabled = isHeld;
}

byId("reason").addEventListener("input", preview);
byId("which").addEventListener("change", preview);
byId("cancel").addEventListener("click", () => byId("confirm").close());
byId("confirmed").addEventListener("click", async () => {
  const mine = open;
  // What has not been shown yet is shown, and takes a second press.
  if (mine.shown !== JSON.stringify(body())) return preview();
  holdDialog(true);
  try {
    const answer = await act(mine.driver, mine.action, body());
    if (mine === open) byId("confirm").close("done");
    attempt(() => ({ result: answer.result || "Recorded." }));
  } catch (error) {
    byId("confirm-error").textContent = inWords(error);
    dispatchEvent(new Event("acted"));
  }
  holdDialog(false);
});
