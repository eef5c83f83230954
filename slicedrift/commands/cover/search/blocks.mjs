// V8's block coverage of single runs. A point is where a block starts, as `file:offset` in the code that V8 runs.
import { Session } from 'node:inspector';
import { findSourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';

const session = new Session();
session.connect();

function ask(method, parameters) {
  let answer;
  session.post(method, parameters, (error, result) => (answer = error ?? result));
  if (answer instanceof Error) throw answer;
  return answer;
}

// The debugger only hands out the code that runs. It stays on, as turning it off drops V8's block counters.
ask('Debugger.enable');
ask('Debugger.setSkipAllPauses', { skip: true });
ask('Profiler.enable');
ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

const scripts = new Map();
const pathOf = (url) => (url.startsWith('file:') ? fileURLToPath(url) : url);

export const forget = () => void ask('Profiler.takePreciseCoverage');

export class Blocks {
  constructor(files) {
    this.files = new Set(files);
    this.points = new Map(files.map((file) => [file, new Set()]));
  }

  /** The ranges of what has run since the last time, by file, inner ones after outer ones. */
  take() {
    const taken = this.#ranges();
    for (const [file, ranges] of taken) for (const range of ranges) this.points.get(file).add(range.startOffset);
    return taken;
  }

  /** The points that any of several runs has passed, known or not. */
  glance() {
    const taken = this.#ranges();
    const started = [...taken].flatMap(([file, ranges]) => ranges.filter((range) => range.count).map((range) => `${file}:${range.startOffset}`));
    return [...started, ...this.counts(taken).keys()];
  }

  #ranges() {
    const taken = new Map();
    for (const { url, scriptId, functions } of ask('Profiler.takePreciseCoverage').result) {
      const file = pathOf(url);
      if (!this.files.has(file)) continue;
      scripts.set(file, scripts.get(file) ?? { url, scriptId });
      const ranges = functions.flatMap((one) => one.ranges.map((range, i) => ({ ...range, isBlock: i > 0 })));
      taken.set(file, ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset));
    }
    return taken;
  }

  /** How often each known point was passed. `!point` is there if a block was passed by. */
  counts(taken) {
    const found = new Map();
    for (const [file, ranges] of taken) {
      const around = (offset, before) => ranges.findLast((r, i) => i < before && r.startOffset <= offset && offset < r.endOffset);
      for (const offset of this.points.get(file)) {
        const count = around(offset, Infinity)?.count;
        if (count) found.set(`${file}:${offset}`, count);
      }
      ranges.forEach(({ startOffset, count, isBlock }, i) => {
        if (isBlock && count < around(startOffset, i).count) found.set(`!${file}:${startOffset}`, 1);
      });
    }
    return found;
  }

  get known() {
    return [...this.points].flatMap(([file, offsets]) => [...offsets].map((offset) => `${file}:${offset}`));
  }
}

/** A point's place in the source as it was written. */
export function placeOf(point) {
  const [, file, offset] = /^!?(.*):(\d+)$/s.exec(point);
  const script = scripts.get(file);
  script.text ??= ask('Debugger.getScriptSource', { scriptId: script.scriptId }).scriptSource;
  const lead = /^[\s{};]*/.exec(script.text.slice(Number(offset)))[0];
  const lines = script.text.slice(0, Number(offset) + lead.length).split('\n');
  const [line, column] = [lines.length - 1, lines.at(-1).length];
  const entry = findSourceMap(script.url)?.findEntry(line, column);
  return { file, line: (entry?.originalLine ?? line) + 1, column: (entry?.originalColumn ?? column) + 1 };
}
