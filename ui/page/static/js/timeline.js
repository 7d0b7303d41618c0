// Scrubs, steps and plays through a session's turns.

const SECONDS_PER_TURN = 1.4;

export class Timeline {
  #stops = [];
  #playing = null;

  /** `seek` is given a position in the log, and whether that is the last turn. */
  constructor(root, seek) {
    this.seek = seek;
    this.range = root.querySelector("input");
    this.label = root.querySelector("output");
    this.button = root.querySelector("[data-play]");
    this.button.onclick = () => (this.#playing ? this.pause() : this.play());
    this.range.oninput = () => {
      this.pause();
      this.#move(0);
    };
    for (const button of root.querySelectorAll("[data-move]")) {
      button.onclick = () => {
        this.pause();
        this.#move(Number(button.dataset.move));
      };
    }
  }

  /** With no `position`, the page shows the present. */
  show(stops, position) {
    if (!position) this.pause();
    this.#stops = stops;
    this.range.max = stops.length - 1;
    this.range.value = position ? stops.findLastIndex((stop) => stop <= position) : stops.length - 1;
    this.#name();
  }

  play() {
    if (this.#atEnd) this.#move(-this.range.max);
    this.button.textContent = "Hold";
    clearInterval(this.#playing);
    this.#playing = setInterval(() => {
      this.#move(1);
      if (this.#atEnd) this.pause();
    }, 1000 * SECONDS_PER_TURN);
  }

  pause() {
    clearInterval(this.#playing);
    this.#playing = null;
    this.button.textContent = "Replay";
  }

  get #atEnd() {
    return this.range.value === this.range.max;
  }

  #move(turns) {
    this.range.valueAsNumber += turns;
    this.#name();
    this.seek(this.#stops[this.range.value], this.#atEnd);
  }

  #name() {
    this.label.value = `Turn ${this.range.valueAsNumber + 1} of ${this.#stops.length}`;
  }
}
