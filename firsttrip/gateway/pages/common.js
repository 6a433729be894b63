// Everything on a page is made here, from text nodes, so that what people type stays text.
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export const byId = (id) => document.getElementById(id);
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
export const clock = (time) =>
  new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

// Rejects with an error that has the server's `status`, or none when the server could not be reached.
export async function call(path, { json, ...options } = {}) {
  if (json) options = { method: "POST", body: JSON.stringify(json), ...options };
  const response = await fetch(path, { signal: AbortSignal.timeout(30000), ...options });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const status = response.ok ? undefined : response.status;
  throw Object.assign(new Error(answer?.error ?? `The server answered ${response.status}. Reload the page, and do it again.`), { status });
}

export function stepItem(step, labels, ...more) {
  const mark = { yes: "✓", verified: "✓", rejected: "!" }[step.state] ?? "";
  const isOptional = step.optional && ["unanswered", "no"].includes(step.state);
  const label = step.value ?? (isOptional ? "Optional" : null) ?? labels[`${step.kind} ${step.state}`] ?? labels[step.state];
  return make(
    "li",
    { class: `${step.state} ${step.open ? "open" : ""}`, "data-step": step.id },
    make("span", { class: "mark", "aria-hidden": "true" }, mark),
    make("span", { class: "name" }, step.name),
    make("span", { class: "soft" }, step.open && step.state === "unanswered" ? "Now" : label),
    more,
  );
}

// Keeps the items that have not changed, so that focus stays put and a screen reader reads only what is new.
export function showList(list, items, render) {
  const wanted = new Map(items.map((item) => [JSON.stringify(item), item]));
  for (const child of [...list.children]) if (!wanted.has(child.shows)) child.remove();
  const kept = new Map([...list.children].map((child) => [child.shows, child]));
  [...wanted].forEach(([shows, item], place) => {
    const element = kept.get(shows) ?? Object.assign(render(item), { shows });
    if (list.children[place] !== element) list.insertBefore(element, list.children[place] ?? null);
  });
}

export function keepingTheEndInView(scroller, change, always = false) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120;
  change();
  if (atEnd || always) scroller.scrollTop = scroller.scrollHeight;
}
