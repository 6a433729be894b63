import { byId, call, make, pause, showList } from "./common.js";
import { dropAllDrafts, resumeSending } from "./desk-composer.js";
import { showDriver } from "./desk-driver.js";
import { attempt, desk, isAdmin, loadDriver, tell, who } from "./desk-shared.js";
import { view } from "./desk-viewer.js";

const OFFLINE = "The server cannot be reached. Trying again.";
const PAGE = 50;
const VIEWS = ["funnel", "questions", "experiment", "exports"];

let page = 0;

function duration(hours) {
  if (hours == null) return "";
  if (hours < 1) return hours < 1 / 60 ? "just now" : `${Math.round(hours * 60)} min`;
  return hours < 48 ? `${Math.round(hours)} h` : `${Math.round(hours / 24)} days`;
}

function listItem(entry) {
  return make("li", {}, make(
    "a",
    { href: `#driver/${entry.driver_id}`, "data-driver": entry.driver_id },
    make("strong", {}, who(entry)),
    make("span", { class: "soft waited" }),
    make("span", { class: "sentence" }, entry.about),
    (entry.unread || entry.assignee) && make("span", { class: "soft tags" }, entry.unread && make("mark", {}, "Unread"), entry.assignee && ` Assigned to ${entry.assignee}`),
  ));
}

function filters(more = {}) {
  return new URLSearchParams({ kind: byId("kind").value, city: byId("city").value, assignee: byId("whose").value, page, ...more });
}

function listAddress() {
  const typed = byId("search").value.trim();
  return typed ? `/staff/api/search?${new URLSearchParams({ for: typed, page })}` : `/staff/api/queue?${filters()}`;
}

async function showQueue(chosen) {
  const [address, isSearch] = [listAddress(), !!byId("search").value.trim()];
  const { total, rows } = await call(address);
  if (address !== listAddress()) return;
  if (page && !rows.length) {
    page = Math.max(Math.ceil(total / PAGE) - 1, 0);
    return showQueue(chosen);
  }
  const shown = total > PAGE ? `, showing ${page * PAGE + 1} to ${page * PAGE + rows.length}` : "";
  byId("list-title").textContent = `${isSearch ? "Found" : "Waiting"}: ${total.toLocaleString()}${shown}`;
  [byId("filters").hidden, byId("pages").hidden] = [isSearch, total <= PAGE];
  [byId("previous").disabled, byId("next").disabled] = [!page, (page + 1) * PAGE >= total];
  showList(byId("list"), rows.map(({ since, ...entry }) => entry), listItem);
  byId("list").querySelectorAll("a").forEach((link, at) => {
    link.ariaCurrent = link.dataset.driver === chosen;
    link.querySelector(".waited").textContent = rows[at].since ? duration((Date.now() - new Date(rows[at].since)) / 36e5) : "";
  });
}

async function showFunnel() {
  const stages = await call("/staff/api/funnel");
  const most = Math.max(1, ...stages.map((stage) => stage.drivers));
  byId("everyone").textContent = stages.reduce((sum, stage) => sum + stage.drivers, 0).toLocaleString();
  byId("stages").replaceChildren(...stages.map((stage) => {
    const bar = make("div", { class: "bar" });
    bar.style.width = `${(100 * stage.drivers) / most}%`;
    const cells = [[stage.drivers.toLocaleString(), bar], stage.stalled?.toLocaleString(), duration(stage.median_hours), duration(stage.longest_hours)];
    return make("tr", {}, make("th", { scope: "row", class: "sentence" }, stage.name), cells.map((cell) => make("td", {}, cell)));
  }));
}

async function showQuestions() {
  const groups = await call("/staff/api/unanswered");
  byId("unanswered").replaceChildren(...groups.map(({ question, asked, examples }) => (
    make("tr", {}, make("th", { scope: "row" }, question), make("td", {}, asked), make("td", { class: "soft" }, examples.join(" · ")))
  )));
}

async function showDesk() {
  const { member, colleagues, cities, kinds, sending, disk } = await call("/staff/api/desk");
  Object.assign(desk, { member, colleagues });
  byId("me").textContent = `${member.name}, ${member.role}`;
  for (const element of document.querySelectorAll("[data-admin]")) element.hidden = !isAdmin();
  const choices = {
    kind: [["", "Any problem"], ...kinds.map((kind) => [kind, kind])],
    city: [["", "Any city"], ...Object.entries(cities)],
    whose: [["", "Anyone's"], ["(nobody)", "Not assigned"], ...colleagues.map((name) => [name, name])],
  };
  for (const [id, options] of Object.entries(choices)) showList(byId(id), options, ([value, title]) => make("option", { value }, title));
  byId("city").hidden = Object.keys(cities).length < 2;
  const faults = [
    sending && `Texts are paused. ${sending.meaning} ${sending.remedy} They go out by themselves once that is mended.`,
    disk && `The server cannot save anything: ${disk}. Ask whoever runs it to free some room, or to run \`firsttrip doctor\`.`,
  ].filter(Boolean).join(" ");
  if (byId("fault").textContent !== faults) byId("fault").textContent = faults;
  resumeSending();
}

function showOnly(name) {
  for (const id of ["login", "work", ...VIEWS]) byId(id).hidden = id !== name;
  byId("tabs").hidden = name === "login";
  for (const tab of byId("tabs").querySelectorAll("a")) tab.ariaCurrent = (tab.hash.slice(1) || "work") === name;
}

async function showLogin() {
  await showDriver(null);
  for (const dialog of ["viewer", "confirm"]) byId(dialog).close();
  const { accounts, token } = await call("/staff/login");
  [byId("by-name").hidden, byId("by-token").hidden] = [!accounts, !token];
  showOnly("login");
}

async function refresh() {
  const address = location.hash;
  const [name, chosen] = address.slice(1).split("/");
  const shown = VIEWS.includes(name) ? name : "work";
  try {
    await showDesk();
    if (shown === "funnel") await showFunnel();
    if (shown === "questions" && byId(shown).hidden) await showQuestions();
    if (shown === "work") await showQueue(chosen);
    if (address !== location.hash) return;
    if (shown === "experiment" && byId(shown).hidden) byId(shown).src = "/staff/api/report";
    showOnly(shown);
    if (shown === "work") await showDriver(chosen);
    if (byId("notice").textContent === OFFLINE) tell("");
  } catch (error) {
    if (error.status === 401) await showLogin().catch(() => tell(OFFLINE));
    else tell(error.status < 500 ? error.message : OFFLINE);
  }
}

async function reviewPhotos() {
  const { rows } = await call(`/staff/api/queue?${filters({ kind: "photo to review", page: 0 })}`);
  const drivers = await Promise.all(rows.map(({ driver_id }) => loadDriver(driver_id)));
  const waiting = drivers.flatMap(({ driver_id, photos }) => photos.flatMap(({ verdict }, number) => (verdict ? [] : [{ id: driver_id, number }])));
  return waiting.length ? view(waiting) : { result: "No photo waits for review." };
}

for (const [form, fields] of [["by-name", ["name", "password"]], ["by-token", ["token"]]]) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(async () => {
      await call("/staff/login", { json: Object.fromEntries(fields.map((field) => [field, byId(field).value])) });
      byId(form).reset();
    });
  });
}
byId("logout").addEventListener("click", () => attempt(async () => {
  await call("/staff/logout", { json: {} });
  dropAllDrafts();
  location.replace("/staff");
}));
for (const id of ["search", "kind", "city", "whose"]) byId(id).addEventListener("input", () => { page = 0; refresh(); });
for (const [id, by] of [["previous", -1], ["next", 1]]) byId(id).addEventListener("click", () => { page += by; refresh(); });
byId("review").addEventListener("click", () => attempt(reviewPhotos));
byId("tabs").querySelector('[href="#experiment"]').addEventListener("click", () => {
  if (!byId("experiment").hidden) byId("experiment").src = "/staff/api/report";
});
addEventListener("hashchange", () => { tell(""); refresh(); });
addEventListener("acted", refresh);

for (await refresh(); ; await pause(2)) if (!document.hidden && byId("login").hidden) await refresh();
