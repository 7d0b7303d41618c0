// As much of a browser as a scene's set-up touches. Time stands still, so that a run repeats.

import { setImmediate as pause } from "node:timers/promises";
import { drop, warn } from "./diagnostics.mjs";
import { inert, inertClass } from "./inert.mjs";

const [WIDTH, HEIGHT] = [800, 600];
const waiting = { load: [], timer: [], frame: [] };

export const onNextFrame = (callback) => waiting.frame.push(callback);

function addEventListener(event, callback) {
  if (["load", "DOMContentLoaded"].includes(event)) waiting.load.push(callback);
}

// An element, which may be a canvas. Its `groundColour` is the fill that covers most of it.
export function element() {
  let largest = 0;
  const pixels = (width, height) => {
    return { width, height, data: new Uint8ClampedArray(width * height * 4) };
  };
  const gradient = () => ({
    addColorStop(_, colour) {
      this.first ??= colour;
    },
  });
  const context = inert({
    createImageData: pixels,
    getImageData: (x, y, width, height) => pixels(width, height),
    createLinearGradient: gradient,
    createRadialGradient: gradient,
    fillRect(x, y, width, height) {
      if (width * height <= largest) return;
      largest = width * height;
      made.groundColour = context.fillStyle.first ?? context.fillStyle;
    },
  });
  const size = { width: WIDTH, height: HEIGHT };
  const made = inert({
    ...size,
    ...{ clientWidth: WIDTH, clientHeight: HEIGHT, offsetWidth: WIDTH, offsetHeight: HEIGHT },
    getBoundingClientRect: () => ({ left: 0, top: 0, ...size }),
    getContext: () => context,
  });
  return made;
}

export function openPage() {
  const finders = ["createElement", "createElementNS", "getElementById", "querySelector"];
  const page = {
    window: globalThis,
    self: globalThis,
    document: inert({
      ...Object.fromEntries(finders.map((name) => [name, element])),
      body: element(),
      readyState: "complete",
      addEventListener,
    }),
    navigator: inert({ userAgent: "" }),
    ...Object.fromEntries(
      ["location", "localStorage", "matchMedia", "alert", "ResizeObserver", "ProgressEvent"]
        .concat("removeEventListener", "dispatchEvent", "cancelAnimationFrame", "setInterval")
        .map((name) => [name, inert()]),
    ),
    Image: inertClass(() => ({})),
    OffscreenCanvas: function () {
      return element();
    },
    innerWidth: WIDTH,
    innerHeight: HEIGHT,
    devicePixelRatio: 1,
    addEventListener,
    requestAnimationFrame: onNextFrame,
    setTimeout: (callback, _, ...values) => waiting.timer.push(() => callback(...values)),
    fetch: (address) => refuseToLoad(address),
  };
  for (const [name, value] of Object.entries(page)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  for (const clock of [Date, performance]) Object.defineProperty(clock, "now", { value: () => 0 });
  let seed = 1;
  Math.random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  // Node has nothing left to do, yet the program has not ended: it may await one of these timers.
  process.on("beforeExit", () => {
    if (!waiting.timer.length) throw new Error("The program awaits something that never happens.");
    fire("timer");
  });
}

// Pictures are not part of a model. A font, a mesh or a table is.
const ONLY_LOOKS = /\.(png|jpe?g|webp|gif|avif|hdr|exr|ktx2?|dds|tga|mp3|ogg|wav)(\?|$)/i;

export function refuseToLoad(address, tell = ONLY_LOOKS.test(address) ? warn : drop) {
  tell(`Nothing can be loaded here, so ${String(address).slice(0, 100)} never arrives.`);
  return new Promise(() => {});
}

// The page loads, timers that are set fire, and the first frame is drawn unless it has been.
export async function settlePage(hasDrawn) {
  await pause();
  if (globalThis.onload) waiting.load.push(globalThis.onload);
  await fire("load");
  await fire("timer");
  if (!hasDrawn()) await fire("frame");
}

async function fire(kind) {
  for (const callback of waiting[kind].splice(0)) callback?.(0);
  await pause();
}
