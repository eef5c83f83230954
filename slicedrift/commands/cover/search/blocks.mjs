// V8's block coverage of single runs. A point is where a block starts, as `file:offset` in the code that V8 runs.
// `!file:offset` says that a run passed that block by.
import { Session } from 'node:inspector';
import { findSourceMap } from 'node:module';
import { fileURLToPath } from 'node:url';

const session = new Session();
session.connect();

function askV8(method, parameters) {
  let answer;
  session.post(method, parameters, (error, result) => {
    answer = error ?? result;
  });
  if (answer instanceof Error) throw answer;
  return answer;
}

// The debugger only hands out the code that runs. It stays on, as turning it off drops V8's block counters.
askV8('Debugger.enable');
askV8('Debugger.setSkipAllPauses', { skip: true });
askV8('Profiler.enable');
askV8('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

const scripts = new Map();

export const pathOf = (url) => (url.startsWith('file:') ? fileURLToPath(url) : url);
export const isPassedBy = (point) => point.startsWith('!');

export function resetCoverage() {
  askV8('Profiler.takePreciseCoverage');
}

const outerFirst = (a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset;

/** The innermost range that holds the offset, among those before the index. */
function rangeAround(ranges, offset, before = Infinity) {
  return ranges.findLast((range, index) => index < before && range.startOffset <= offset && offset < range.endOffset);
}

/** The blocks of one decider's files. V8 tells of a block only once it has run or been passed by. */
export class Blocks {
  #offsets;

  constructor(files) {
    this.files = new Set(files);
    this.#offsets = new Map(files.map((file) => [file, new Set()]));
  }

  get knownPoints() {
    return [...this.#offsets].flatMap(([file, offsets]) => [...offsets].map((offset) => `${file}:${offset}`));
  }

  /** The ranges of one run, by file. Their points are known from then on. */
  takeRanges() {
    const rangesByFile = this.#takeFromV8();
    for (const [file, ranges] of rangesByFile) {
      for (const range of ranges) this.#offsets.get(file).add(range.startOffset);
    }
    return rangesByFile;
  }

  /** The points that any of several runs has passed, known or not. */
  takePointsOfBatch() {
    const rangesByFile = this.#takeFromV8();
    const points = [];
    for (const [file, ranges] of rangesByFile) {
      for (const range of ranges) {
        if (range.count) points.push(`${file}:${range.startOffset}`);
      }
    }
    return [...points, ...this.counts(rangesByFile).keys()];
  }

  /** How often each known point was passed, and the blocks that were passed by. */
  counts(rangesByFile) {
    const counts = new Map();
    for (const [file, ranges] of rangesByFile) {
      for (const offset of this.#offsets.get(file)) {
        const count = rangeAround(ranges, offset)?.count;
        if (count) counts.set(`${file}:${offset}`, count);
      }
      ranges.forEach(({ startOffset, count, isBlock }, index) => {
        if (isBlock && count < rangeAround(ranges, startOffset, index).count) counts.set(`!${file}:${startOffset}`, 1);
      });
    }
    return counts;
  }

  /** What has run since coverage was last taken. */
  #takeFromV8() {
    const rangesByFile = new Map();
    for (const { url, scriptId, functions } of askV8('Profiler.takePreciseCoverage').result) {
      const file = pathOf(url);
      if (!this.files.has(file)) continue;
      if (!scripts.has(file)) scripts.set(file, { url, scriptId });
      // The first range of a function is the function itself.
      const withIsBlock = (range, index) => ({ ...range, isBlock: index > 0 });
      const ranges = functions.flatMap((covered) => covered.ranges.map(withIsBlock));
      rangesByFile.set(file, ranges.sort(outerFirst));
    }
    return rangesByFile;
  }
}

/** A point's place in the source as it was written. */
export function placeOf(point) {
  const [, file, offset] = /^!?(.*):(\d+)$/s.exec(point);
  const script = scripts.get(file);
  script.text ??= askV8('Debugger.getScriptSource', { scriptId: script.scriptId }).scriptSource;
  const [punctuation] = /^[\s{};]*/.exec(script.text.slice(Number(offset)));
  const linesBefore = script.text.slice(0, Number(offset) + punctuation.length).split('\n');
  const line = linesBefore.length - 1;
  const column = linesBefore.at(-1).length;
  const entry = findSourceMap(script.url)?.findEntry(line, column);
  return { file, line: (entry?.originalLine ?? line) + 1, column: (entry?.originalColumn ?? column) + 1 };
}
