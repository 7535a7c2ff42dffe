// Draws the map of substances. `data` is made by chart.py, with coordinates from 0 to 1.
// Names are set only by fillText and textContent, so that a user's words stay text.

const WHOLE = { zoom: 1, x: 0.5, y: 0.5 }; // x and y are the centre of the view
const LEVEL_FROM = [1, 2, 4.5]; // the zoom at which each level of regions replaces the last
const NAMES_FROM = 10; // the zoom at which substances are named too
const MOST_ZOOM = 80;
const MARGIN = 24; // pixels around the whole map
const REACH = 8; // pixels within which the pointer meets a point
const maps = new WeakMap();

export default function ({ data, parentElement, setStateValue }) {
  if (!maps.has(parentElement)) maps.set(parentElement, new SubstanceMap(parentElement));
  const map = maps.get(parentElement);
  map.update(data, (rows) => setStateValue("rows", rows));
  return () => {
    map.resizing.disconnect();
    maps.delete(parentElement);
  };
}

class SubstanceMap {
  constructor(root) {
    this.find = (selector) => root.querySelector(selector);
    const canvas = (this.canvas = this.find(".stage canvas"));
    const lasso = this.find("[name=lasso]");
    const place = (event) => [event.offsetX, event.offsetY];
    this.find("[name=in]").onclick = () => this.zoomBy(2);
    this.find("[name=out]").onclick = () => this.zoomBy(0.5);
    this.find("[name=whole]").onclick = () => this.show(WHOLE);
    lasso.onclick = () => {
      lasso.ariaPressed = String(lasso.ariaPressed !== "true");
      this.redraw();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), place(event));
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.drag = { path: [place(event)], moved: false, lasso: lasso.ariaPressed === "true" };
    };
    canvas.onpointermove = (event) => (this.drag ? this.move : this.hover).call(this, place(event));
    canvas.onpointerup = (event) => this.release(place(event));
    canvas.onpointercancel = () => (this.drag = null);
    canvas.onpointerleave = () => (this.find(".tip").hidden = true);
    this.resizing = new ResizeObserver(() => this.redraw());
    this.resizing.observe(canvas);
  }

  update(data, select) {
    const asked = this.data?.query;
    Object.assign(this, { data, select, lit: data.layers.flatMap((each) => each.faint ? [] : each.rows) });
    this.find(".legend").replaceChildren(...data.layers.filter((each) => each.name).map(legendItem));
    // The view is kept in the tab, so that it outlasts a rerun, another page and a reload.
    this.view = JSON.parse(sessionStorage.getItem(`map ${data.layout}`)) ?? WHOLE;
    const { query } = data;
    const isNew = query && query.name !== asked?.name;
    const hidden = isNew && this.view.zoom > 1 && !this.inView(this.toScreen(query.x, query.y));
    this.show(hidden ? { ...this.view, x: query.x, y: query.y } : this.view);
  }

  show({ zoom, x, y }) {
    const within = (value) => Math.min(Math.max(value, 0), 1);
    this.view = zoom > 1 ? { zoom, x: within(x), y: within(y) } : WHOLE;
    sessionStorage.setItem(`map ${this.data.layout}`, JSON.stringify(this.view));
    this.redraw();
  }

  // The whole map's width and height in pixels, at this zoom.
  span(zoom = this.view.zoom) {
    return this.size().map((side) => (side - 2 * MARGIN) * zoom);
  }

  size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  toScreen(x, y, [width, height] = this.size(), [across, down] = this.span()) {
    return [width / 2 + (x - this.view.x) * across, height / 2 + (y - this.view.y) * down];
  }

  inView([x, y], [width, height] = this.size()) {
    return x >= 0 && y >= 0 && x <= width && y <= height;
  }

  // Zoom, keeping the pixel `fixed` over the same place.
  zoomBy(factor, fixed = this.size().map((side) => side / 2)) {
    const zoom = Math.min(Math.max(this.view.zoom * factor, 1), MOST_ZOOM);
    const [size, before, after] = [this.size(), this.span(), this.span(zoom)];
    const shift = (axis) => (fixed[axis] - size[axis] / 2) * (1 / before[axis] - 1 / after[axis]);
    this.show({ zoom, x: this.view.x + shift(0), y: this.view.y + shift(1) });
  }

  move([x, y]) {
    const { drag, view } = this;
    const [lastX, lastY] = drag.path.at(-1);
    drag.moved ||= Math.hypot(x - lastX, y - lastY) > 3;
    if (!drag.moved) return;
    drag.path.push([x, y]);
    const [across, down] = this.span();
    if (drag.lasso) this.redraw();
    else this.show({ ...view, x: view.x - (x - lastX) / across, y: view.y - (y - lastY) / down });
  }

  release(place) {
    const { drag } = this;
    this.drag = null;
    if (!drag) return;
    if (!drag.moved) this.select(this.nearest(place));
    else if (drag.lasso) {
      const outline = polygon(drag.path);
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      this.select(this.lit.filter((row) => pen.isPointInPath(outline, ...this.places[row])));
    }
    this.redraw();
  }

  // The row under the pointer, as a list of one or none.
  nearest([x, y]) {
    let [found, least] = [[], REACH];
    for (const row of this.places ? this.lit : []) {
      const distance = Math.hypot(this.places[row][0] - x, this.places[row][1] - y);
      if (distance < least) [found, least] = [[row], distance];
    }
    return found;
  }

  hover([x, y]) {
    const [tip, [row], { data }] = [this.find(".tip"), this.nearest([x, y]), this];
    tip.hidden = row === undefined;
    if (tip.hidden) return;
    tip.firstChild.textContent = data.names[row];
    const counts = `labels declaring it: ${data.declared[row]}\nincidents: ${data.reported[row]}`;
    tip.lastChild.textContent = [data.notes[row], counts].filter(Boolean).join("\n");
    const [width, height] = this.size();
    tip.style.left = `${Math.max(0, Math.min(x + 12, width - tip.offsetWidth))}px`;
    tip.style.top = `${y + 12 + tip.offsetHeight > height ? y - 12 - tip.offsetHeight : y + 12}px`;
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.data && this.draw());
  }

  draw() {
    const { canvas, data, view } = this;
    const [size, span, style] = [this.size(), this.span(), getComputedStyle(canvas)];
    const lasso = this.find("[name=lasso]").ariaPressed === "true";
    canvas.style.touchAction = lasso || view.zoom > 1 ? "none" : "pan-y";
    canvas.style.cursor = lasso ? "crosshair" : "";
    [canvas.width, canvas.height] = size.map((side) => side * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const places = (this.places = data.x.map((x, row) => this.toScreen(x, data.y[row], size, span)));
    const visible = (row) => this.inView(places[row], size);
    const growth = Math.min(view.zoom ** 0.3, 2);
    for (const layer of data.layers) {
      pen.globalAlpha = layer.faint ? 0.15 : 0.8;
      for (const row of layer.rows.filter(visible)) mark(pen, layer, places[row], layer.radius * growth);
    }
    pen.globalAlpha = 1;
    pen.strokeStyle = style.color;
    for (const row of data.selected.filter(visible)) ring(pen, places[row], 3 * growth, 1);
    if (this.drag?.lasso) pen.stroke(polygon(this.drag.path));

    const labels = new Labels(pen, size, style);
    if (data.query) {
      const place = this.toScreen(data.query.x, data.query.y);
      if (this.inView(place)) labels.pointAt(data.query.name, place, "bold 15px", 8);
    }
    for (const [at, row] of data.named.entries()) {
      if (visible(row)) labels.pointAt(data.names[row], places[row], "13px", 4, data.labelColours[at]);
    }
    const level = LEVEL_FROM.findLastIndex((from) => view.zoom >= from);
    const written = new Set(); // a name that several regions share is written once
    for (const { name, x, y } of data.regions.filter((region) => region.level === level)) {
      if (!written.has(name) && labels.put(name, this.toScreen(x, y), "600 14px")) written.add(name);
    }
    if (view.zoom >= NAMES_FROM) {
      for (const row of this.lit.filter(visible)) {
        labels.put(data.names[row], [places[row][0], places[row][1] - 12], "11px");
      }
    }
    const names = [...written].join("; ");
    canvas.ariaLabel = `Map of all substances at zoom ${view.zoom.toFixed(1)}. Regions: ${names}`;
  }
}

// Writes names so that none overlaps an earlier one, the tools or the edge.
class Labels {
  constructor(pen, size, style) {
    Object.assign(this, { pen, size, family: style.fontFamily, ink: style.color });
    this.paper = style.getPropertyValue("--st-background-color");
    this.taken = [[0, 0, 230, 40]];
  }

  // Returns whether there was room. `box` is a colour to write on. Nothing crosses a side.
  put(text, [x, y], font, box = null) {
    if (x < 0 || x > this.size[0] || y < 9 || y > this.size[1] - 9) return false;
    const { pen } = this;
    Object.assign(pen, { font: `${font} ${this.family}`, textAlign: "center", textBaseline: "middle" });
    const half = pen.measureText(text).width / 2 + 4;
    x = Math.min(Math.max(x, half), this.size[0] - half);
    const [left, top, right, bottom] = [x - half, y - 9, x + half, y + 9];
    if (this.taken.some(([l, t, r, b]) => l < right && left < r && t < bottom && top < b)) return false;
    this.taken.push([left, top, right, bottom]);
    Object.assign(pen, { strokeStyle: this.paper, fillStyle: this.ink, lineWidth: 4, lineJoin: "round" });
    if (box) {
      pen.fillStyle = box;
      pen.fillRect(left, top, 2 * half, 18);
      pen.fillStyle = box === this.ink ? this.paper : "white";
    } else pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    return true;
  }

  // Rings a point, and names it in the nearest free place on a spiral around it.
  pointAt(text, [x, y], font, radius, colour) {
    const { pen } = this;
    this.taken.push([x - radius, y - radius, x + radius, y + radius]);
    for (let step = 0; step < 60; step++) {
      const [angle, distance] = [2.4 * step - Math.PI / 2, 26 + 2 * step];
      const place = [x + 1.7 * distance * Math.cos(angle), y + distance * Math.sin(angle)];
      if (!this.put(text, place, font, colour || this.ink)) continue;
      const [left, top, right, bottom] = this.taken.at(-1);
      const edge = [Math.min(Math.max(x, left), right), Math.min(Math.max(y, top), bottom)];
      Object.assign(pen, { strokeStyle: this.ink, lineWidth: 0.7 });
      pen.stroke(polygon([[x, y], edge]));
      break;
    }
    pen.strokeStyle = this.ink;
    ring(pen, [x, y], radius, radius / 3);
  }
}

function polygon(corners) {
  const path = new Path2D();
  for (const corner of corners) path.lineTo(...corner);
  return path;
}

function ring(pen, [x, y], radius, width) {
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

const CORNERS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]],
  triangle: [[0, -1.3], [1.2, 1], [-1.2, 1]],
};

function mark(pen, { colour, shape }, [x, y], radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  if (shape === "circle") pen.arc(x, y, radius, 0, 2 * Math.PI);
  else for (const [dx, dy] of CORNERS[shape]) pen.lineTo(x + dx * radius, y + dy * radius);
  pen.fill();
}

function legendItem(layer) {
  const [item, swatch] = [document.createElement("li"), document.createElement("canvas")];
  swatch.width = swatch.height = 14;
  mark(swatch.getContext("2d"), layer, [7, 7], 5);
  item.append(swatch, layer.name);
  return item;
}
