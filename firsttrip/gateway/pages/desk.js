import { byId, call, make, pause, showList } from "./common.js";
import { attempt, showDriver, tell, who } from "./desk-driver.js";

const OFFLINE = "The server cannot be reached. Trying again.";
const spaced = (id) => (id ?? "").replaceAll("_", " ");

function duration(hours) {
  if (hours == null) return "";
  if (hours < 1) return `${Math.max(Math.round(hours * 60), 0)} min`;
  return hours < 48 ? `${Math.round(hours)} h` : `${Math.round(hours / 24)} days`;
}

function listItem(entry) {
  return make("li", {}, make(
    "a",
    { href: `#driver/${entry.driver_id}`, "data-driver": entry.driver_id },
    make("strong", {}, who(entry)),
    make("span", { class: "soft" }, entry.waited),
    make("span", { class: "sentence" }, entry.reason),
  ));
}

async function showQueue(chosen) {
  const typed = byId("search").value.trim();
  const found = await call(typed ? `/staff/api/search?${new URLSearchParams({ for: typed })}` : "/staff/api/queue");
  if (typed !== byId("search").value.trim()) return;
  byId("list-title").textContent = `${typed ? "Found" : "Waiting"}: ${found.length}`;
  const entries = found.map(({ time, problem, detail, stage, ...person }) => ({
    ...person,
    waited: time && duration((Date.now() - new Date(time)) / 36e5),
    reason: problem ? problem + (detail && detail !== "approval" ? `: ${spaced(detail)}` : "") : `at ${spaced(stage ?? "the start")}`,
  }));
  showList(byId("list"), entries, listItem);
  for (const link of byId("list").querySelectorAll("a")) link.ariaCurrent = link.dataset.driver === chosen;
}

async function showFunnel() {
  const stages = await call("/staff/api/funnel");
  const most = Math.max(1, ...stages.map((stage) => stage.drivers));
  byId("stages").replaceChildren(...stages.map((stage) => {
    const bar = make("div", { class: "bar" });
    bar.style.width = `${(100 * stage.drivers) / most}%`;
    const cells = [stage.drivers, bar, duration(stage.median_hours), duration(stage.longest_hours)];
    return make("tr", {}, make("th", { scope: "row", class: "sentence" }, stage.name), cells.map((cell) => make("td", {}, cell)));
  }));
}

async function showFaults() {
  const { sending, disk } = await call("/staff/api/faults");
  const text = [
    sending && `Texts are paused. ${sending.meaning} ${sending.remedy} They go out by themselves once that is mended.`,
    disk && `The server cannot save anything: ${disk}.`,
  ].filter(Boolean).join(" ");
  if (byId("fault").textContent !== text) byId("fault").textContent = text;
}

function showOnly(view) {
  for (const id of ["login", "work", "funnel", "experiment"]) byId(id).hidden = id !== view;
  byId("tabs").hidden = view === "login";
  for (const tab of byId("tabs").querySelectorAll("a")) tab.ariaCurrent = (tab.hash.slice(1) || "work") === view;
}

async function refresh() {
  const address = location.hash;
  const [name, chosen] = address.slice(1).split("/");
  const view = ["funnel", "experiment"].includes(name) ? name : "work";
  try {
    await (view === "funnel" ? showFunnel() : showQueue(chosen));
    if (address !== location.hash) return;
    if (view === "experiment" && byId(view).hidden) byId(view).src = "/staff/api/report";
    showOnly(view);
    if (view === "work") await showDriver(chosen);
    await showFaults();
    if (byId("notice").textContent === OFFLINE) tell("");
  } catch (error) {
    if (error.status === 401) showOnly("login");
    else tell(error.status < 500 ? error.message : OFFLINE);
  }
}

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    await call("/staff/login", { json: { token: byId("token").value } });
    byId("token").value = "";
  });
});
byId("logout").addEventListener("click", () => attempt(async () => {
  await call("/staff/logout", { json: {} });
  location.replace("/staff");
}));
byId("search").addEventListener("input", refresh);
addEventListener("hashchange", () => { tell(""); refresh(); });
addEventListener("acted", refresh);

for (await refresh(); ; await pause(2)) if (!document.hidden && byId("login").hidden) await refresh();
