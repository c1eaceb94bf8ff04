// The repository's images and Mermaid's diagrams. Both end up in an <img>, in which nothing can run.
import { send, sentence } from "./api.js";

/** @type {Promise<HTMLIFrameElement> | undefined} */
let frame;

/** Mermaid is large and reads the plan's text, so it is loaded late, and where it cannot reach the secret. */
const diagramFrame = () =>
  (frame ??= new Promise((loaded) => {
    const element = Object.assign(document.createElement("iframe"), { className: "workshop", title: "Draws diagrams" });
    element.sandbox.add("allow-scripts");
    element.src = "diagram-frame.html";
    element.onload = () => loaded(element);
    document.body.append(element);
  }));

/** @param {string} text @param {boolean} dark */
async function diagramAddress(text, dark) {
  const { port1, port2 } = new MessageChannel();
  (await diagramFrame()).contentWindow?.postMessage({ text, dark }, "*", [port2]);
  const { svg, problem } = await new Promise((answered) => (port1.onmessage = ({ data }) => answered(data)));
  port1.close();
  if (!svg) throw new Error(`this diagram cannot be drawn: ${problem}`);
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** @param {string} path The plan's. @param {string} target @returns {Promise<string>} */
async function imageAddress(path, target) {
  const reader = new FileReader();
  reader.readAsDataURL(await (await send("image", { path, target })).blob());
  return new Promise((read) => (reader.onload = () => read(String(reader.result))));
}

/** @type {Map<string, HTMLElement[]>} */
let shown = new Map();
/** Those of the text before. They are used again, so that nothing jumps at a live update. */
let spare = shown;

/** @param {boolean} isSamePlan */
export function beginPictures(isSamePlan) {
  spare = isSamePlan ? shown : new Map();
  shown = new Map();
}

/** @param {string} key @param {string} alt @param {() => Promise<string>} address */
function pictureOf(key, alt, address) {
  let holder = spare.get(key)?.shift();
  if (!holder?.querySelector("img")) {
    const fresh = (holder = Object.assign(document.createElement("span"), { className: "picture aside" }));
    address().then(
      (src) => fresh.append(Object.assign(new Image(), { src, alt })),
      (error) => {
        fresh.textContent = sentence(error);
        fresh.classList.add("failed");
        fresh.dispatchEvent(new Event("failed"));
      },
    );
  }
  shown.set(key, [...(shown.get(key) ?? []), holder]);
  return holder;
}

/** @param {string} text */
export function diagramOf(text) {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const holder = pictureOf(`diagram ${dark} ${text}`, "A diagram. Its source follows.", () => diagramAddress(text, dark));
  // It keeps its ground if the system's scheme changes.
  holder.style.colorScheme = dark ? "dark" : "light";
  return holder;
}

/** Its caption stands for its alternative text. @param {string} path @param {string} target */
export const imageOf = (path, target) => pictureOf(`image ${target}`, "", () => imageAddress(path, target));
