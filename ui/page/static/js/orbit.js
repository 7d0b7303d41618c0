// <orbit-view src="…"> shows a model in place of the picture inside it. All of them turn together.

import { readGlb } from "./glb.js";
import { Painter } from "./painter.js";

const HOME = { azimuth: 35, elevation: 28, zoom: 1 };
const KEYS = { ArrowLeft: [15, 0], ArrowRight: [-15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15], "+": [0, 0, 1.25], "-": [0, 0, 0.8] };
// The programs' axes, with z up, as they lie in a GLB file.
const COMPASS = { x: ["#d6453d", [1, 0, 0]], y: ["#2f9e55", [0, 0, -1]], z: ["#3b7ddd", [0, 1, 0]] };
const MODELS_KEPT = 8;

const camera = { ...HOME };
const models = new Map();
let painter;

const dot = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);

function loadModel(url) {
  const model = models.get(url) ?? fetch(url).then((reply) => reply.arrayBuffer()).then(readGlb);
  models.delete(url);
  models.set(url, model);
  if (models.size > MODELS_KEPT) models.delete(models.keys().next().value);
  return model;
}

function cameraAxes() {
  const [turn, tilt] = [camera.azimuth, camera.elevation].map((degrees) => (degrees * Math.PI) / 180);
  const { sin, cos } = Math;
  return [
    [cos(turn), 0, -sin(turn)],
    [-sin(tilt) * sin(turn), cos(tilt), -sin(tilt) * cos(turn)],
    [cos(tilt) * sin(turn), sin(tilt), cos(tilt) * cos(turn)],
  ];
}

function moveCamera(round, up, closer = 1) {
  camera.azimuth += round;
  camera.elevation = Math.max(-90, Math.min(90, camera.elevation + up));
  camera.zoom = Math.max(0.5, Math.min(8, camera.zoom * closer));
  document.querySelectorAll("orbit-view").forEach((view) => view.redraw());
}

function goHome() {
  Object.assign(camera, HOME);
  moveCamera(0, 0);
}

class OrbitView extends HTMLElement {
  #canvas = document.createElement("canvas");
  #watcher = new ResizeObserver(() => this.redraw());
  #frame = 0;

  connectedCallback() {
    this.#watcher.observe(this);
    this.ondblclick = goHome;
    this.onpointerdown = ({ pointerId }) => this.setPointerCapture(pointerId);
    this.onpointermove = ({ pointerId, movementX, movementY }) => {
      if (this.hasPointerCapture(pointerId)) moveCamera(-movementX / 2, movementY / 2);
    };
    this.onwheel = (event) => {
      event.preventDefault();
      moveCamera(0, 0, Math.exp(-event.deltaY / 600));
    };
    this.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Home") goHome();
      else if (KEYS[event.key]) moveCamera(...KEYS[event.key]);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
  }

  /** If the model cannot be drawn, its picture stays. */
  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.clientWidth && this.#draw().catch(console.warn));
  }

  async #draw() {
    const model = await loadModel(this.getAttribute("src"));
    const [width, height] = [this.clientWidth, this.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    const pen = Object.assign(this.#canvas, { width, height }).getContext("2d");
    const axes = cameraAxes();
    painter = painter && !painter.gl.isContextLost() ? painter : (models.clear(), new Painter());
    pen.drawImage(painter.paint(model, axes, camera.zoom, width, height), 0, 0);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 30 * devicePixelRatio, height - 30 * devicePixelRatio);
    drawCompass(pen, axes);
    this.querySelector(":scope > img")?.replaceWith(this.#canvas);
    this.#placeBoxes(model, axes);
  }

  /** A finding's box follows its place as the model turns. */
  #placeBoxes({ centre, radius }, axes) {
    const half = [this.clientWidth / 2, this.clientHeight / 2];
    const scale = (camera.zoom * Math.min(...half)) / radius;
    for (const box of this.querySelectorAll("[data-bounds]")) {
      const [x0, y0, z0, x1, y1, z1] = JSON.parse(box.dataset.bounds);
      const middle = [x0 + x1, z0 + z1, -y0 - y1].map((sum, axis) => sum / 2 - centre[axis]);
      const sides = [x1 - x0, z1 - z0, y1 - y0];
      const [across, up] = axes.map((axis) => scale * dot(axis, middle));
      const [wide, high] = axes.map((axis) => (scale * dot(axis.map(Math.abs), sides)) / 2);
      const edges = [half[1] - up - high, half[0] - across - wide, half[1] + up - high, half[0] + across - wide];
      box.style.inset = edges.map((edge) => `${edge}px`).join(" ");
    }
  }
}

function drawCompass(pen, axes) {
  Object.assign(pen, { font: "600 11px sans-serif", textAlign: "center", textBaseline: "middle", lineWidth: 1.5 });
  for (const [name, [colour, direction]] of Object.entries(COMPASS)) {
    const [across, up] = axes.map((axis) => dot(axis, direction));
    pen.strokeStyle = pen.fillStyle = colour;
    pen.stroke(new Path2D(`M0 0L${16 * across} ${-16 * up}`));
    pen.fillText(name, 23 * across, -23 * up);
  }
}

customElements.define("orbit-view", OrbitView);
