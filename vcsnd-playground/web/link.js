// Links that carry a file. It stands after the `#`, so it is never sent to a server.

/** Just past the compiler's limit on a file, so that the compiler gets to refuse a larger one. */
export const MAX_BYTES = (16 << 20) + 1;

/** @param {import("./compiler.js").Source} source */
export async function linkTo({ name, text }) {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const source = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${new URLSearchParams({ name, source })}`, location.href).href;
}

/**
 * The file in a link's `#` part, if it has one.
 * @param {string} hash
 */
export async function fileIn(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const source = fields.get("source");
  if (source === null) return null;
  try {
    const packed = Uint8Array.from(atob(source.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    const parts = [];
    for (let size = 0; size < MAX_BYTES; ) {
      const { value } = await reader.read();
      if (!value) break;
      parts.push(value);
      size += value.length;
    }
    const stem = (fields.get("name") || "shared").replace(/\.vcsnd$/i, "");
    return new File(parts, `${stem}.vcsnd`);
  } catch {
    throw new Error("This link is damaged. Perhaps its end was cut off.");
  }
}
