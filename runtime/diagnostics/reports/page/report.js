// Draws the runs in the page's data. Text from a run only ever goes into text nodes.
// Times are in milliseconds.
'use strict';

const WIDTH = 560;
const MARGIN = {left: 62, right: 12, top: 10, bottom: 20};
const MIB = 1024 * 1024;
const COLOURS = {
  blue: '#3b7dd8', green: '#2a9d66', orange: '#e8912d', red: '#d6453d',
  purple: '#8e62c9', teal: '#22a7b5', grey: '#8b95a5', brown: '#a5713f',
};
const KINDS = {
  pause: {name: 'Pause', colour: COLOURS.blue},
  cycle: {name: 'Concurrent cycle', colour: COLOURS.teal},
  stall: {name: 'Allocation stall', colour: COLOURS.red},
};
// In the order of gc::RegionUse.
const USES = [
  ['Free', 'var(--panel)'], ['Eden', COLOURS.green], ['Survivor', COLOURS.orange],
  ['Old', COLOURS.blue], ['Humongous', COLOURS.purple], ['Boot image', COLOURS.grey],
];

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
const round = (number) => String(Number(number.toPrecision(number < 1000 ? 3 : 6)));
function time(ms) {
  if (ms > 0 && ms < 0.1) return `${round(ms * 1000)} \u00b5s`;
  return ms >= 1000 ? `${round(ms / 1000)} s` : `${round(ms)} ms`;
}
const size = (bytes) => (bytes >= MIB || bytes === 0
  ? `${round(bytes / MIB)} MiB` : `${round(bytes / 1024)} KiB`);
const endOf = (event) => event.start + event.duration;
const nameOf = (event) => event.action + (event.cause ? ` (${event.cause})` : '');
const panel = (heading, ...content) => html('div', {}, html('h3', {}, heading), ...content);
const note = (text) => html('p', {class: 'note'}, text);

function table(headings, rows) {
  const row = (tag) => (cells) => html('tr', {}, cells.map((cell) => html(tag, {}, String(cell))));
  return html('div', {class: 'scrolls'}, html('table', {}, row('th')(headings), rows.map(row('td'))));
}

function legend(entries) {
  return html('div', {class: 'legend'}, entries.map(([name, colour]) =>
    html('span', {}, html('i', {style: `background: ${colour}`}), name)));
}

// Round values from 0 to at most `limit`, in multiples of `unit`.
function ticks(limit, unit = 1) {
  const rough = limit / unit / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * unit;
  return Array.from({length: Math.floor(limit / step) + 1}, (_, i) => i * step);
}

// A drawing whose horizontal axis is time.
class Chart {
  constructor(label, height, duration) {
    this.bottom = height - MARGIN.bottom;
    this.duration = duration || 1;
    this.element = svg('svg', {viewBox: `0 0 ${WIDTH} ${height}`, role: 'img', 'aria-label': label});
    for (const at of ticks(this.duration)) {
      const anchor = this.x(at) > WIDTH - 25 ? 'end' : 'middle';
      this.add('text', {x: this.x(at), y: height - 5, 'text-anchor': anchor}, time(at));
    }
  }

  x(at) { return MARGIN.left + (WIDTH - MARGIN.left - MARGIN.right) * at / this.duration; }
  y(value) { return this.bottom - (this.bottom - MARGIN.top) * value / this.top; }
  add(...description) { return this.element.appendChild(svg(...description)); }
  label(y, text) { this.add('text', {x: MARGIN.left - 6, y: y + 4, 'text-anchor': 'end'}, text); }

  scale(top, format, unit) {
    this.top = 1.05 * top || unit;
    for (const value of ticks(this.top, unit)) {
      const y = this.y(value);
      this.add('line', {class: 'rule', x1: this.x(0), x2: this.x(this.duration), y1: y, y2: y});
      this.label(y, format(value));
    }
  }

  line(points, colour, width = 1.2) {
    this.add('polyline', {
      points: points.map(([at, value]) => `${this.x(at)},${this.y(value)}`).join(' '),
      fill: 'none', stroke: colour, 'stroke-width': width, 'stroke-linejoin': 'round',
    });
  }

  bar(start, duration, y, height, colour, tip) {
    const width = Math.max(1.2, this.x(start + duration) - this.x(start));
    return this.add('rect', {x: this.x(start), y, width, height, fill: colour}, svg('title', {}, tip));
  }
}

function heapChart(run, limits) {
  const chart = new Chart('Heap and live bytes over time', 190, limits.end);
  chart.scale(limits.bytes, size, MIB);
  const collections = run.events.filter((event) => event.kind !== 'stall');
  const inOrder = (points) => points.sort((a, b) => a[0] - b[0]);
  chart.line(inOrder(collections.map((event) => [endOf(event), event.committed])), COLOURS.grey);
  chart.line(inOrder(collections.flatMap((event) =>
    [[event.start, event.before], [endOf(event), event.after]])), COLOURS.blue);
  chart.line(run.live.map(({at, bytes}) => [at, bytes]), COLOURS.green, 2);
  for (const {at, bytes} of run.live) {
    chart.add('circle', {cx: chart.x(at), cy: chart.y(bytes), r: 2.5, fill: COLOURS.green},
        svg('title', {}, `${size(bytes)} live at ${time(at)}`));
  }
  for (const {at, text} of run.lowMemory) {
    chart.add('path', {d: `M${chart.x(at)},12 l-5,-10 h10 z`, fill: COLOURS.red}, svg('title', {}, text));
  }
  return chart;
}

function pauseChart(run, limits) {
  const chart = new Chart('Pauses and stalls over time', 190, limits.end);
  chart.scale(limits.wait, time, 1);
  for (const event of run.events) {
    const y = event.kind === 'cycle' ? 0 : Math.min(chart.y(event.duration), chart.bottom - 1);
    chart.bar(event.start, event.duration, y, event.kind === 'cycle' ? 5 : chart.bottom - y,
        KINDS[event.kind].colour, `${nameOf(event)}: ${time(event.duration)}`);
  }
  return chart;
}

// One row for the phases as a whole, and one for each worker's share of them.
function phaseChart(event, colourOf) {
  if (event.phases.length === 0) return [note('This collection has no separate phases.')];
  const rows = 1 + largest(event.phases.map(([, worker]) => worker + 1));
  const chart = new Chart('Phases by worker', 20 * rows + MARGIN.bottom, event.duration);
  for (let row = 0; row < rows; row++) {
    chart.label(20 * row + 8, row === 0 ? 'Phases' : `Worker ${row - 1}`);
    chart.bar(0, event.duration, 20 * row, 16, 'none', 'Idle').classList.add('blank');
  }
  const totals = new Map();
  for (const [name, worker, start, duration] of [...event.phases].sort((a, b) => b[3] - a[3])) {
    chart.bar(start, duration, 20 * (worker + 1), 16, colourOf(name), `${name}: ${time(duration)}`)
        .classList.add('phase');
  }
  for (const [name, worker, , duration] of event.phases) {
    const sums = totals.get(name) || Array(rows).fill(0);
    sums[worker + 1] += duration;
    totals.set(name, sums);
  }
  return [chart.element,
    legend([...totals].map(([name, sums]) => [`${name} ${time(largest(sums))}`, colourOf(name)]))];
}

// Only G1 has generations.
const usesOf = (run) =>
  USES.map(([name, colour]) => [name === 'Old' && run.collector !== 'G1' ? 'In use' : name, colour]);

// Every map of a run spans the same addresses, so that regions stay in place from step to step.
function regionMap(heading, map, spanBytes, uses) {
  const count = Math.max(1, Math.ceil(spanBytes / map.cellBytes));
  const columns = Math.max(16, Math.ceil(Math.sqrt(2 * count)));
  const drawing = svg('svg', {
    class: 'map', role: 'img', 'aria-label': `Regions ${heading}`,
    viewBox: `0 0 ${10 * columns} ${10 * Math.ceil(count / columns)}`,
  });
  for (let cell = 0; cell < count; cell++) {
    const [name, colour] = uses[map.cells[2 * cell] || 0];
    const full = ((map.cells.codePointAt(2 * cell + 1) || 97) - 97) / 20;
    const [x, y] = [10 * (cell % columns), 10 * Math.floor(cell / columns)];
    drawing.append(svg('g', {fill: colour}, svg('title', {}, `${name}, ${Math.round(100 * full)}% full`),
        svg('rect', {x, y, width: 9, height: 9, opacity: name === 'Free' ? 1 : 0.3}),
        svg('rect', {x, y: y + 9 * (1 - full), width: 9, height: 9 * full})));
  }
  return html('div', {}, note(`${heading}; a cell is ${size(map.cellBytes)}`), drawing);
}

// The panels that show one collection, with the controls that choose it.
function inspector(run, timelines, colourOf) {
  const steps = run.events.filter((event) => event.kind !== 'stall').sort((a, b) => a.start - b.start);
  if (steps.length === 0) return [panel('Collections', note('The program never needed one.'))];
  const maps = steps.flatMap((event) => event.maps);
  const spanBytes = largest(maps.map((map) => map.cells.length / 2 * map.cellBytes));
  const slider = html('input', {type: 'range', max: steps.length - 1, 'aria-label': 'Collection'});
  const [caption, phases, regions] =
    [html('p', {class: 'caption', 'aria-live': 'polite'}), html('div'), html('div', {class: 'maps'})];
  const cursors = timelines.map((chart) => chart.add('line', {class: 'cursor', y1: 0, y2: chart.bottom}));

  function show(index) {
    slider.value = index;
    const event = steps[slider.value];
    caption.textContent = `GC(${event.id}) ${nameOf(event)} at ${time(event.start)}: ` +
      `${size(event.before)} \u2192 ${size(event.after)} in ${time(event.duration)}` +
      (event.kind === 'pause' ? `, after ${time(event.safepoint)} to reach the safepoint` : '');
    phases.replaceChildren(...phaseChart(event, colourOf));
    regions.replaceChildren(...event.maps.map((map, i) =>
      regionMap(i + 1 < event.maps.length ? 'Before' : 'After', map, spanBytes, usesOf(run))));
    const x = timelines[0].x(event.start);
    for (const cursor of cursors) fill(cursor, {x1: x, x2: x}, []);
  }
  const best = (score) => steps.reduce((a, _, i) => (score(steps[i]) > score(steps[a]) ? i : a), 0);
  const button = (name, choose) =>
    Object.assign(html('button', {name}, name), {onclick: () => show(choose())});

  slider.oninput = () => show(slider.value);
  for (const chart of timelines) {
    chart.element.classList.add('timeline');
    chart.element.onclick = (click) => {
      const box = chart.element.getBoundingClientRect();
      const x = (click.clientX - box.left) / box.width * WIDTH;
      show(best((event) => -Math.abs(chart.x(event.start) - x)));
    };
  }
  const longest = () => best((event) => (event.kind === 'pause' ? event.duration : -1));
  // Where pauses are negligible, the work is in the cycles.
  const cycle = steps.findLastIndex((event) => event.kind === 'cycle');
  show(run.pause.max < 1 && cycle >= 0 ? cycle : longest());
  const present =
    usesOf(run).filter((_, use) => use === 0 || maps.some((map) => map.cells.includes(use)));
  return [
    panel('Collection by collection',
        html('div', {class: 'stepper'}, button('Previous', () => slider.valueAsNumber - 1), slider,
            button('Next', () => slider.valueAsNumber + 1), button('Longest', longest)),
        caption, phases),
    panel('Regions', regions, legend(present)),
  ];
}

function runSection(run, limits, colourOf) {
  const [heap, pauses] = [heapChart(run, limits), pauseChart(run, limits)];
  const kinds = Object.keys(KINDS).filter((kind) => run[kind].count > 0);
  const thinned = kinds.filter((kind) => run[kind].stride > 1).map((kind) =>
    note(`${KINDS[kind].name}s: the longest of every ${run[kind].stride} is drawn. The tables count all.`));
  return html('section', {},
      html('h2', {}, run.collector),
      panel('Heap', heap.element, legend([['Used', COLOURS.blue], ['Committed', COLOURS.grey],
        ['Live, as marked', COLOURS.green], ['Low memory', COLOURS.red]])),
      panel('Pauses and stalls', pauses.element,
          legend(Object.values(KINDS).map(({name, colour}) => [name, colour])), thinned),
      inspector(run, [heap, pauses], colourOf),
      panel('By kind', table(['', 'Count', 'Total', '50%', '99%', 'Longest'], run.causes.map((entry) =>
        [nameOf(entry), entry.count, ...[entry.total, entry.p50, entry.p99, entry.max].map(time)]))),
      panel('Low-memory events', run.lowMemory.length === 0 ? note('None.')
        : html('ul', {class: 'low-memory'}, run.lowMemory.map(({at, bytes, text}) =>
          html('li', {}, `${time(at)}: ${text} (${size(bytes)} of ${size(run.maxBytes)})`)))));
}

const peakOf = (run) => largest(run.events.flatMap((event) => [event.before, event.committed]));

function summary(runs) {
  return table(
      ['Collector', 'Run', 'Pauses', 'Paused', '50%', '90%', '99%', 'Longest', 'Stalls', 'Stalled',
        '99%', 'Longest', 'Cycles', 'Peak heap'],
      runs.map((run) => {
        const times = (kind, ...names) =>
          names.map((name) => (run[kind].count > 0 ? time(run[kind][name]) : '\u2013'));
        return [run.collector, time(run.end),
          run.pause.count, ...times('pause', 'total', 'p50', 'p90', 'p99', 'max'),
          run.stall.count, ...times('stall', 'total', 'p99', 'max'), run.cycle.count, size(peakOf(run))];
      }));
}

function main() {
  const runs = [...document.querySelectorAll('script.run')].map((data) => JSON.parse(data.text));
  // Runs share their scales, so that they can be compared by eye.
  const limits = {
    end: largest(runs.map((run) => run.end)),
    bytes: largest(runs.map(peakOf)),
    wait: largest(runs.flatMap((run) => [run.pause.max, run.stall.max])),
  };
  document.title = `GC report: ${runs[0].title}`;
  document.body.append(html('h1', {}, document.title), summary(runs), html('main', {}, runs.map((run) => {
    const names = [...new Set(run.events.flatMap((event) => event.phases.map(([name]) => name)))];
    const colourOf = (name) => `hsl(${(215 + 137.5 * names.indexOf(name)) % 360} 55% 55%)`;
    return runSection(run, limits, colourOf);
  })));
}

main();
