// Go through photos by keyboard.
import { byId, make } from "./common.js";
import { decidePhoto } from "./desk-decisions.js";
import { inWords, loadDriver, who } from "./desk-shared.js";

const VERDICTS = { a: "approve", x: "reject", s: "dismiss" };

let photos = []; // each a driver's id and the photo's number
let [at, zoom, turns] = [0, 1, 0];
let driver = null;

function place() {
  const image = byId("stage").querySelector("img");
  if (!image?.naturalWidth) return;
  const sides = [image.naturalWidth, image.naturalHeight];
  const [width, height] = turns % 2 ? [...sides].reverse() : sides;
  const scale = zoom * Math.min(byId("stage").offsetWidth / width, byId("stage").offsetHeight / height) * 0.97;
  Object.assign(image.parentElement.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  Object.assign(image.style, { width: `${sides[0] * scale}px`, transform: `translate(-50%, -50%) rotate(${turns * 90}deg)` });
}

async function show() {
  const mine = photos[at];
  [driver, zoom, turns] = [null, 1, 0];
  byId("stage").replaceChildren();
  try {
    const found = await loadDriver(mine.id);
    if (mine !== photos[at]) return;
    const { step, verdict } = found.photos[mine.number];
    const name = found.steps.find(({ id }) => id === step)?.name ?? "not filed";
    const address = `/staff/api/photos/${mine.id}/${mine.number}`;
    const image = make("img", { src: address, alt: `Photo: ${name}`, load: place, error: () => image.replaceWith(make("a", { href: address, target: "_blank" }, "Open the file")) });
    byId("viewer-title").textContent = `${at + 1} of ${photos.length}: ${who(found)}, ${name}${verdict ? `, ${verdict}` : ""}`;
    byId("stage").replaceChildren(make("div", {}, image));
    driver = found;
  } catch (error) {
    byId("viewer-title").textContent = inWords(error);
  }
}

function move(by) {
  at = (at + by + photos.length) % photos.length;
  return show();
}

async function press(key) {
  if (key === "Escape") byId("viewer").close();
  else if (key === "n" || key === "p") move(key === "n" ? 1 : -1);
  else if (key in VERDICTS && driver) {
    if (!(await decidePhoto(driver, photos[at].number, VERDICTS[key]))) return show();
    photos.splice(at, 1);
    if (photos.length) move(0);
    else byId("viewer").close();
  } else {
    zoom = Math.min(Math.max(zoom * ({ "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key] ?? 1), 1), 12);
    turns += key === "r";
    place();
  }
}

export function view(listed, first = 0) {
  [photos, at] = [listed, first];
  byId("viewer").showModal();
  show();
}

byId("viewer").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !/^[npraxs+=-]$/i.test(event.key)) return;
  event.preventDefault(); // or the letter would land in the reason
  press(event.key.toLowerCase());
});
byId("viewer").addEventListener("click", ({ target }) => target.dataset.key && press(target.dataset.key));
