// A flag that the page can raise while the worker is too busy to take a message.
//
// Shared memory does that best, but browsers give it only to isolated pages. Elsewhere the flag is
// the address of a blob, which the page revokes.

/** @typedef {Int32Array | string} Flag */

/** @returns {Flag} */
export function newFlag() {
  if (typeof SharedArrayBuffer === "undefined" || globalThis.crossOriginIsolated === false) {
    return URL.createObjectURL(new Blob());
  }
  return new Int32Array(new SharedArrayBuffer(4));
}

/** @param {Flag} flag */
export function raise(flag) {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/** @param {Flag} flag */
export function isRaised(flag) {
  if (typeof flag !== "string") return Atomics.load(flag, 0) !== 0;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", flag, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}
