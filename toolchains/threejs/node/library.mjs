// What a program may import: three.js and its add-ons by any usual address, and Node's own modules.

import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { pathToFileURL } from "node:url";
import { inert } from "./inert.mjs";

const CORE = /(^|\/)three(@[^/]*)?(\/webgpu)?\/?$|(^|\/)three(\.module)?(\.min)?\.c?js$/;
const ADD_ON = /(?:^|\/)(?:addons|jsm|examples\/js)\/(.+?)(?:\.js)?$/;
const NEEDS_A_SCREEN = /^(controls|postprocessing|renderers|libs\/(lil-gui|stats))|GLTFExporter/;
const PANELS = /^(lil-gui|dat\.gui|stats\.js)$/;

const requireBuiltin = createRequire(import.meta.url);

// A project may have a copy of three.js, which is not used.
export const isOwnModule = (address, file = address) =>
  /^\.\.?\//.test(address) && !CORE.test(address) && !ADD_ON.test(address) && fs.existsSync(file);

export class Library {
  #loaded = new Map();

  constructor(folder, three) {
    this.folder = folder;
    this.three = three;
  }

  async load(address) {
    const addOn = ADD_ON.exec(address)?.[1];
    if (addOn) this.#loaded.set(address, await this.#loadAddOn(addOn));
    return this.require(address);
  }

  // An add-on is an ES module, so it must have been loaded before it can be required.
  require = (address) => {
    if (this.#loaded.has(address)) return this.#loaded.get(address);
    if (CORE.test(address)) return this.three;
    if (PANELS.test(address)) return { GUI: inert(), default: inert() };
    if (/^(node:)?fs$/.test(address)) return forgivingFs;
    if (isBuiltin(address)) return requireBuiltin(address);
    if (isOwnModule(address)) return createRequire(`${process.cwd()}/`)(address);
    throw new Error(`Cannot find '${address}'. Import from 'three' or 'three/addons/….js'.`);
  };

  async #loadAddOn(name) {
    const file = `${this.folder}/examples/jsm/${name}.js`;
    if (!fs.existsSync(file)) throw new Error(`three.js has no add-on ${name}.js.`);
    // That index draws in an add-on that needs the network.
    if (name === "Addons") throw new Error("Import each add-on from its own file, not Addons.js.");
    const real = await import(pathToFileURL(file));
    if (!NEEDS_A_SCREEN.test(name)) return real;
    const standIn = ([key, value]) => {
      const goesInAScene = value?.prototype instanceof this.three.Object3D;
      return [key, goesInAScene ? value : (this.three[key] ?? inert())];
    };
    return Object.fromEntries(Object.entries(real).map(standIn));
  }
}

// A program may export its model to a path of its own, which the sandbox does not have.
const forgivingFs = { ...fs };
for (const name of ["writeFileSync", "mkdirSync"]) {
  forgivingFs[name] = (...parameters) => {
    try {
      fs[name](...parameters);
    } catch (error) {
      if (!error.syscall) throw error;
    }
  };
}
