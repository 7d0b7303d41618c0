// Runs the program as a plain script if it is one, and otherwise as an ES module.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { PROGRAM } from "./diagnostics.mjs";
import { isOwnModule } from "./library.mjs";

const source = readFileSync(PROGRAM, "utf8").replace(/^\uFEFF/, "");

// Returns the values that it exports.
export async function runProgram(library) {
  for (const [, address] of source.matchAll(/\b(?:require|import)\(\s*["'`](.+?)["'`]/g)) {
    await library.load(address).catch(() => {}); // if it is really needed, its use will say so
  }
  const module = { exports: {} };
  const require = (address) => library.require(address);
  Object.assign(globalThis, { module, exports: module.exports, __dirname: ".", require });
  require.main = module;
  const link = (address) => asModule(library, address);
  const script = asScript(link);
  if (!script) return Object.values(await runModule(link));
  script.runInThisContext({ displayErrors: false });
  const { exports } = module;
  return exports?.constructor === Object ? Object.values(exports) : [exports];
}

function asScript(link) {
  try {
    return new vm.Script(source, { filename: PROGRAM, importModuleDynamically: link });
  } catch (error) {
    if (/^\s*(import|export)\b|\bawait\b/m.test(source)) return null;
    throw error;
  }
}

async function runModule(link) {
  let module;
  try {
    const settings = { identifier: PROGRAM, importModuleDynamically: link };
    module = new vm.SourceTextModule(source, settings);
  } catch (error) {
    throw Object.assign(error, { programLine: lineOfSyntaxError() });
  }
  const neighbours = new Map();
  const linkNeighbour = (address, { identifier }) => {
    const file = path.join(path.dirname(identifier), address);
    if (!isOwnModule(address, file)) return link(address);
    if (!neighbours.has(file)) {
      const settings = { identifier: file, importModuleDynamically: link };
      neighbours.set(file, new vm.SourceTextModule(readFileSync(file, "utf8"), settings));
    }
    return neighbours.get(file);
  };
  await module.link(linkNeighbour).catch((error) => {
    const missing = /export named '(.+)'/.exec(error.message)?.[1];
    throw missing ? Object.assign(error, { programLine: lineWith(missing) }) : error;
  });
  await module.evaluate();
  return module.namespace;
}

async function asModule(library, address) {
  const found = await library.load(address).catch((error) => {
    throw Object.assign(error, { programLine: lineWith(address) });
  });
  const exports = { default: found, ...found };
  const module = new vm.SyntheticModule(Object.keys(exports), () => {
    for (const [name, value] of Object.entries(exports)) module.setExport(name, value);
  });
  await module.link(() => {});
  await module.evaluate();
  return module;
}

// A module's SyntaxError does not carry its place, but Node prints it.
function lineOfSyntaxError() {
  const check = spawnSync(process.execPath, ["--check", "--input-type=module"], { input: source });
  return Number(/\[stdin\]:(\d+)/.exec(check.stderr)?.[1]) || null;
}

function lineWith(text) {
  const isCode = (line) => !line.trimStart().startsWith("//");
  return source.split("\n").findIndex((line) => isCode(line) && line.includes(text)) + 1 || null;
}
