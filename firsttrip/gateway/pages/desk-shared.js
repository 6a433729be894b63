import { byId, call } from "./common.js";

export const desk = { member: null, colleagues: [] };
export const isAdmin = () => desk.member?.role === "admin";
export const tell = (text) => { byId("notice").textContent = text; };
export const who = ({ name, phone, driver_id }) => name || phone || `Web visitor ${driver_id.slice(0, 6)}`;
export const inWords = (error) => (error.status < 500 ? error.message : "The server could not be reached. Try again.");
export const loadDriver = (id) => call(`/staff/api/drivers/${encodeURIComponent(id)}`);

const madeHere = new Map(); // for each driver, the version that this page's last change led to

// With the version that the page showed, so that the server refuses it if a colleague has acted since.
export async function act({ driver_id, version: shown }, action, json = {}, query = {}) {
  const version = Math.max(shown, madeHere.get(driver_id) ?? 0);
  const answer = await call(`/staff/api/drivers/${driver_id}/${action}?${new URLSearchParams({ version, ...query })}`, { json });
  if (answer.version) madeHere.set(driver_id, answer.version);
  return answer;
}

// Runs one action of staff's, says how it went, and has the page read everything again.
export async function attempt(action) {
  try {
    tell((await action())?.result ?? "");
  } catch (error) {
    tell(inWords(error));
  }
  dispatchEvent(new Event("acted"));
}
