// All that the page knows. Only `update` changes it, and the whole page is drawn from it.

/**
 * @typedef {object} Place The address, after its "#".
 * @property {string} [plan] A path. Without it, the list.
 * @property {string} [tab]
 * @property {string} [version]
 * @property {string} [from] With `version`, what Changes compares.
 * @property {string} [section] A heading or footnote to go to.
 * @property {string} [open] A link of the plan, as it is written.
 * @property {string} [search]
 * @property {string} [shelf]
 * @property {string} [everywhere]
 * @property {string} [limit]
 */

/**
 * The open plan. `text` is the version on the screen, and `unread` is how the latest differs from `read`.
 * @typedef {import("./types.js").PlanState & {text: import("./types.js").PlanText, unread?: import("./types.js").Comparison}} Review
 */

const known = {
  /** @type {Place} */
  place: {},
  /** @type {import("./types.js").Listing | undefined} */
  listing: undefined,
  /** @type {import("./types.js").BoardEntry[]} Those that wait come first. */
  board: [],
  /** @type {Review | undefined} */
  review: undefined,
  /** @type {import("./drafts.js").Draft[]} This tab's. */
  drafts: [],
  /** The card that typing goes to: a draft's slot, or "note-" and an id. */
  active: "",
  /** @type {{view: (props: any) => unknown, props: object} | undefined} */
  dialog: undefined,
  /** In a narrow window, the contents are shown over the plan. */
  drawer: false,
  /** @type {{text: string, action?: {label: string, run: () => unknown}} | undefined} */
  toast: undefined,
  /** Why the page is not up to date. */
  trouble: "",
  /** Why the server has no copy of a draft. */
  unkept: "",
  /** Counts the page's looks at the server, for tabs that ask more of it. */
  looks: 0,
};

/** @type {Readonly<typeof known>} */
export const state = known;

let draw = () => {};
let drawing = false;

/** @param {() => void} drawPage */
export const drawWith = (drawPage) => (draw = drawPage);

/** The page shows the change by the time that this returns, unless it is being drawn. @param {Partial<typeof known>} change */
export function update(change) {
  Object.assign(known, change);
  if (drawing) return queueMicrotask(() => update({}));
  drawing = true;
  try {
    draw();
  } finally {
    drawing = false;
  }
}

let toastTimer = 0;

/** @param {string} text @param {{label: string, run: () => unknown}} [action] */
export function toast(text, action) {
  update({ toast: { text, action } });
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => update({ toast: undefined }), action || text.length > 70 ? 20_000 : 6000);
}

/** @template Props @param {(props: Props) => unknown} view @param {Props & object} props */
export const openDialog = (view, props) => update({ dialog: { view, props }, drawer: false });
export const closeDialog = () => update({ dialog: undefined });

/** @param {Partial<Record<keyof Place, string | number | undefined>>} place */
export const linkTo = (place) =>
  `#${new URLSearchParams(Object.entries(place).flatMap(([name, value]) => (value === undefined || value === "" ? [] : [[name, String(value)]])))}`;

/** @returns {Place} */
export const placeInAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Changes the address without a step for Back. @param {Parameters<typeof linkTo>[0]} change */
export function amendPlace(change) {
  history.replaceState(null, "", linkTo({ ...placeInAddress(), ...change }));
  known.place = placeInAddress();
}
