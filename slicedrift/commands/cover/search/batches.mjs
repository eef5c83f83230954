// Taking V8's coverage costs far more than running a decider. So candidates are first run in batches, with one taking
// for each batch, and get a trial of their own only where that shows something new.
import { resetCoverage } from './blocks.mjs';
import { clockAndChance } from './clock_and_chance.mjs';
import { outcomeKey } from './decider.mjs';

const BUCKETS = [1, 2, 3, 4, 5, 6, 8, 12, 20, Infinity];

/** Large counts that are near each other count as the same. */
export const bucket = (count) => BUCKETS.find((limit) => count <= limit);

/** Picks from a batch of candidates those that deserve a trial. */
export class BatchFilter {
  #runner;
  #fewestSteps = new Map();
  #seenFeatures = new Set();
  #emittedTypeCount = 0;

  constructor(runner) {
    this.#runner = runner;
  }

  /** What a trial has shown needs no following up. */
  markSeen(features, isInvented) {
    for (const feature of features) this.#seenFeatures.add(`${feature} ${isInvented}`);
  }

  async *promising(candidates) {
    const runner = this.#runner;
    const real = [];
    const invented = [];
    for (const { steps, when } of candidates) {
      const played = { ...(await runner.play(steps)), when };
      if (runner.inventedCount(played.steps)) invented.push(played);
      else real.push(played);
    }
    if (runner.emitters.size > this.#emittedTypeCount) {
      // A history that passed for real may turn out to be invented, so its like has to be found again.
      this.#emittedTypeCount = runner.emitters.size;
      this.#fewestSteps.clear();
      this.#seenFeatures.clear();
    }
    if (real.length) yield* this.#promisingAmong(real, false);
    if (invented.length) yield* this.#promisingAmong(invented, true);
  }

  async *#promisingAmong(batch, isInvented) {
    const { target, blocks } = this.#runner;
    if (target.mayHaveRun) resetCoverage();
    const unusual = [];
    const others = [];
    for (const candidate of batch) {
      const outcome = await target.run(candidate.given, candidate.when);
      if (this.#looksNew(candidate, outcome, isInvented)) unusual.push(candidate);
      else others.push(candidate);
    }
    const points = blocks.takePointsOfBatch();
    target.mayHaveRun = false;
    const isUnseen = (point) => !this.#seenFeatures.has(`${point} ${isInvented}`);
    const newPoints = points.filter(isUnseen);
    yield* unusual;
    // Each trial marks its features as seen, so this goes on only until every new point has been traced.
    for (const candidate of others) {
      if (newPoints.some(isUnseen)) yield candidate;
    }
    this.markSeen(newPoints, isInvented);
  }

  /** By what shows without coverage: the outcome, and how many events of each type led to it. */
  #looksNew(played, outcome, isInvented) {
    const countsByType = new Map([['', 0]]);
    for (const { type } of played.given) countsByType.set(type, (countsByType.get(type) ?? 0) + 1);
    const hasMalformedTime = this.#runner.hasMalformedTime(played);
    const result = [played.when.type, outcomeKey(outcome), isInvented, clockAndChance.wasUsed, hasMalformedTime].join();
    let isNew = false;
    for (const [type, count] of countsByType) {
      const key = `${result} ${type} ${bucket(count)}`;
      if (played.steps.length < (this.#fewestSteps.get(key) ?? Infinity)) {
        this.#fewestSteps.set(key, played.steps.length);
        isNew = true;
      }
    }
    return isNew;
  }
}
