// Keeping a script: as a draft in this browser, in a link, or in a file.
// What is kept is a `work`: {source, views, sweep}, where `views` and `sweep` are lists of [name, text].

import {make} from "./common.js";

const DRAFTS = "deerstalker.drafts", MOST_LINK_BYTES = 1 << 21;

function titleOf(source) {
  const heading = /^```/m.test(source) && source.match(/^# +(.+)/m)?.[1];
  return (heading || source.trim().split("\n", 1)[0].replace(/^[#\\]+ *| *\\$/g, "") || "Empty").slice(0, 60);
}

export const nameOf = ({name, source}) => name || titleOf(source);

/** Newest first. A browser may refuse to store anything at all. */
export function drafts() {
  try {
    return JSON.parse(localStorage.getItem(DRAFTS)) ?? [];
  } catch {
    return [];
  }
}

export const findDraft = (id) => drafts().find((draft) => draft.id === id);

/** Tells whether it worked. If there is no room, nothing is dropped to make some. */
function store(all) {
  try {
    localStorage.setItem(DRAFTS, JSON.stringify(all));
    return true;
  } catch {
    return false;
  }
}

const without = (id) => drafts().filter((draft) => draft.id !== id);
export const saveDraft = (id, work) => store([{...findDraft(id), ...work, id, at: Date.now()}, ...without(id)]);
export const renameDraft = (id, name) => store(drafts().map((draft) => draft.id === id ? {...draft, name} : draft));
export const deleteDraft = (id) => store(without(id));

/**
 * What follows the # of a share link, which links in the wild depend on: `script` is UTF-8, in zlib's format,
 * in URL-safe Base64; each `sweep` is NAME=VALUES; the rest are the view's fields.
 */
export async function toFragment({source, views, sweep}) {
  const packed = new Blob([source]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const script = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // The script goes last, so that its checksum shows a link to have been cut short.
  return new URLSearchParams([...views, ...sweep.map((pair) => ["sweep", pair.join("=")]), ["script", script]]);
}

export async function fromFragment(fields) {
  const base64 = fields.get("script").replace(/[^\w-]/g, "").replaceAll("-", "+").replaceAll("_", "/");
  let size = 0;
  const bounded = new TransformStream({
    transform: (chunk, out) => (size += chunk.length) > MOST_LINK_BYTES ? out.error() : out.enqueue(chunk),
  });
  const bytes = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]).stream();
  const source = await new Response(bytes.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).text();
  const sweep = fields.getAll("sweep").map((pair) => pair.match(/([^=]*)=?(.*)/).slice(1));
  return {source, sweep, views: [...fields].filter(([name]) => name !== "script" && name !== "sweep")};
}

export function saveFile({name: given, source}, ending, text) {
  const title = given || /^```/m.test(source) && titleOf(source) || "";
  const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") || "odds";
  const href = URL.createObjectURL(new Blob([text], {type: "application/octet-stream"}));
  make("a", {href, download: `${name}.${ending}`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
