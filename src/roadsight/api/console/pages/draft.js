// A drawing while it is edited, with its earlier states.
export class Draft extends EventTarget {
  #earlier = [];
  #saved;

  constructor(drawing) {
    super();
    this.drawing = structuredClone(drawing);
    this.#saved = JSON.stringify(drawing);
  }

  get changed() {
    return JSON.stringify(this.drawing) !== this.#saved;
  }

  get gates() {
    return [...this.drawing.lines, ...this.drawing.zones];
  }

  /** Steps of one gesture `merge` into one to undo. What is `typed` leaves the lists as they are. */
  change(edit, { merge = false, typed = false } = {}) {
    if (!merge) this.#earlier.push(structuredClone(this.drawing));
    edit(this.drawing);
    this.#tell(typed);
  }

  undo() {
    this.drawing = this.#earlier.pop() ?? this.drawing;
    this.#tell();
  }

  markSaved() {
    this.#saved = JSON.stringify(this.drawing);
    this.#tell(true);
  }

  /** `kind` is lines or zones. */
  addGate(kind, points) {
    const names = new Set(this.gates.map(({ name }) => name));
    let count = this.drawing[kind].length + 1;
    while (names.has(`${kind.slice(0, -1)} ${count}`)) count += 1;
    this.change((drawing) => drawing[kind].push({ name: `${kind.slice(0, -1)} ${count}`, points }));
  }

  /** The movements of a line or zone go with it. */
  remove(kind, index) {
    this.change((drawing) => {
      const [{ name }] = drawing[kind].splice(index, 1);
      if (kind !== "movements") drawing.movements = drawing.movements.filter(({ from, to }) => from !== name && to !== name);
    });
  }

  /** Movements follow the new name. Returns false where it is empty or another's. */
  rename(gate, name) {
    if (!name || this.gates.some((other) => other !== gate && other.name === name)) return false;
    const renamed = (end) => (end === gate.name ? name : end);
    this.change(({ movements }) => {
      for (const movement of movements) Draft.reroute(movement, renamed(movement.from), renamed(movement.to));
      gate.name = name;
    }, { typed: true });
    return true;
  }

  /** A movement that is named for its ends stays so. */
  static reroute(movement, from, to) {
    const isOwn = movement.name && movement.name !== `${movement.from} to ${movement.to}`;
    return Object.assign(movement, { from, to, name: isOwn ? movement.name : `${from} to ${to}` });
  }

  /** The server judges the rest. */
  checked() {
    const { ground, location } = this.drawing;
    const unplaced = ground.findIndex(({ metres }) => metres.includes(null));
    if (unplaced >= 0) throw new Error(`Ground point ${unplaced + 1} needs its place in metres.`);
    if (location && (location.lat === null || location.lon === null)) throw new Error("A location needs both its latitude and its longitude.");
    return this.drawing;
  }

  #tell(typed = false) {
    this.dispatchEvent(new CustomEvent("change", { detail: { typed } }));
  }
}
