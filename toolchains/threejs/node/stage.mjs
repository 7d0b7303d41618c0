// Follows which scenes a program makes and draws, and stands in for what needs a screen.

import { element, onNextFrame, refuseToLoad } from "./browser.mjs";
import { programLine, warn } from "./diagnostics.mjs";
import { inert, inertClass } from "./inert.mjs";

export class Stage {
  rendered = false;
  lines = new WeakMap(); // where the program added each object
  #unused = new Map(); // where it made each mesh whose geometry nothing has asked for
  #drawn = new Set();
  #filled = new Set();
  #exported = [];

  constructor(three) {
    this.three = three;
    const stage = this;
    const { add } = three.Object3D.prototype;
    three.Object3D.prototype.add = function (...children) {
      if (this.isScene) stage.#filled.add(this);
      for (const child of children) {
        if (child?.isObject3D && !stage.lines.has(child)) stage.lines.set(child, programLine());
      }
      return add.apply(this, children);
    };
    three.FileLoader.prototype.load = (address) => refuseToLoad(address);
    three.ImageLoader.prototype.load = (address) => refuseToLoad(address, warn);
    const Mesh = new Proxy(three.Mesh, { construct: (...how) => this.#watch(Reflect.construct(...how)) });
    const Renderer = inertClass((settings) => ({
      domElement: settings?.canvas ?? element(),
      setAnimationLoop: onNextFrame,
      render: (scene) => {
        this.rendered = true;
        if (scene?.isObject3D) this.#drawn.add(scene);
      },
    }));
    const OrbitControls = inertClass((object) => ({ object, target: new three.Vector3() }));
    this.standIns = { Mesh, WebGLRenderer: Renderer, PMREMGenerator: inert(), OrbitControls };
  }

  readyMade() {
    const camera = new this.three.PerspectiveCamera(45, 4 / 3);
    const { WebGLRenderer, OrbitControls } = this.standIns;
    const scene = new this.three.Scene();
    return { scene, camera, renderer: new WebGLRenderer(), controls: new OrbitControls(camera) };
  }

  // A module may export its model, or a function that makes it, instead of showing it.
  offer(exported) {
    if (this.subject()) return;
    for (const value of exported) {
      const isMaker = typeof value === "function" && !/^class\b/.test(value) && !value.length;
      this.#exported.push(isMaker ? value() : value);
    }
  }

  // The lines that made a mesh which was never put in a scene, and whose shape `root` lacks.
  forgotten(root) {
    const shown = new Set(root.getObjectsByProperty("isMesh", true).map((each) => each.geometry));
    const wasPlaced = (each) => (each.parent ? wasPlaced(each.parent) : each.isScene || this.lines.has(each));
    const lost = [...this.#unused].filter(([mesh]) => !wasPlaced(mesh) && !shown.has(mesh.geometry));
    return new Set(lost.map(([, line]) => line));
  }

  // A mesh that is only copied, merged or cut with has its geometry read.
  #watch(mesh) {
    let { geometry } = mesh;
    this.#unused.set(mesh, programLine());
    return Object.defineProperty(mesh, "geometry", {
      get: () => (this.#unused.delete(mesh), geometry),
      set: (other) => (geometry = other),
    });
  }

  // What the program meant to show: by preference, the first thing that it drew.
  subject() {
    const ownScenes = [...this.#filled].filter((each) => each.constructor === this.three.Scene);
    return [...this.#drawn, ...ownScenes, ...this.#filled, ...this.#exported].find(
      (each) => each?.isObject3D && hasShape(each),
    );
  }
}

function hasShape(root) {
  return Boolean(root.geometry) || root.children.some(hasShape);
}
