// The worker's side: it runs the WebAssembly module, and supplies what that imports.

import { isRaised } from "./flag.js";

/** @import { Flag } from "./flag.js" */
/** @typedef {{ call: "start" | "send", text: string, stop: Flag, hit: Flag }} Request */
/** @typedef {{ line: string } | { failure: string }} Answer */

// A look at a flag that is a blob takes milliseconds, so the search then goes on this many times as long.
const PAUSE_PER_LOOK = 25;
const LONGEST_PAUSE = 80;

/**
 * Gives the handler of the page's requests.
 * @param {(imports: WebAssembly.Imports) => Promise<WebAssembly.WebAssemblyInstantiatedSource>} instantiate
 * @param {(name: string) => Uint8Array} read Gives a file of the folder `data`.
 * @param {(answer: Answer) => void} post
 */
export function host(instantiate, read, post) {
  /** @type {WebAssembly.Memory} */
  let memory;
  /** @type {Uint8Array} */
  let ready;
  /** @type {Request} */
  let current;
  let [lastLook, pause] = [0, 0];

  /** @type {(start: number, length: number) => Uint8Array} */
  const span = (start, length) => new Uint8Array(memory.buffer, start >>> 0, length >>> 0);
  /** @type {(start: number, length: number) => string} */
  const text = (start, length) => new TextDecoder().decode(span(start, length));

  /** @type {Record<string, (start: number, length: number) => unknown>} */
  const imports = {
    milliseconds: () => performance.now(),
    random: () => Math.random(),
    write: (start, length) => post({ line: text(start, length) }),
    refuse: (start, length) => post({ failure: text(start, length) }),
    take: (start, length) => span(start, length).set(ready),
    fetch(start, length) {
      try {
        ready = read(text(start, length));
        return ready.length;
      } catch {
        return 0;
      }
    },
    signals(isPondering) {
      const start = performance.now();
      if (start < lastLook + pause) return 0;
      const raised = Number(isRaised(current.stop)) + 2 * Number(isPondering && isRaised(current.hit));
      lastLook = performance.now();
      pause = typeof current.stop === "string" ? Math.min(PAUSE_PER_LOOK * (lastLook - start), LONGEST_PAUSE) : 0;
      return raised;
    },
  };
  const module = instantiate({ host: imports });

  return async (/** @type {Request} */ request) => {
    try {
      const { exports } = (await module).instance;
      memory = /** @type {WebAssembly.Memory} */ (exports.memory);
      current = request;
      lastLook = performance.now();
      ready = new TextEncoder().encode(request.text);
      /** @type {(length: number) => void} */ (exports[request.call])(ready.length);
      if (request.call !== "start") return;
      if (isRaised(request.stop)) throw new Error("the page's connect-src has to allow blob:");
      post({ line: "started" });
    } catch (error) {
      post({ failure: String(error) });
    }
  };
}
