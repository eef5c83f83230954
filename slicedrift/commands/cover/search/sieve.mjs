// Taking V8's coverage costs far more than running a decider, so candidates are run in batches under one taking.
import { forget } from './blocks.mjs';
import { kindOf } from './decider.mjs';
import { world } from './world.mjs';

const BUCKETS = [1, 2, 3, 4, 5, 6, 8, 12, 20, Infinity];

export const bucket = (count) => BUCKETS.find((limit) => count <= limit);

export class Sieve {
  #fewest = new Map();
  #followed = new Set();
  #emittedTypes = 0;

  constructor(stage) {
    this.stage = stage;
  }

  /** What a trial has shown needs no following up. */
  saw(features, isInvented) {
    for (const feature of features) this.#followed.add(`${feature} ${Number(isInvented)}`);
  }

  /** Those that deserve a trial of their own. */
  async *promising(candidates) {
    const { stage } = this;
    const batches = [[], []];
    for (const { steps, when } of candidates) {
      const played = { ...(await stage.play(steps)), when };
      batches[Number(stage.invented(played.steps) > 0)].push(played);
    }
    if (stage.emitters.size > this.#emittedTypes) {
      // A history that passed for real may now count as invented, so its like has to be found again.
      [this.#emittedTypes, this.#fewest, this.#followed] = [stage.emitters.size, new Map(), new Set()];
    }
    for (const [isInvented, batch] of batches.entries()) {
      if (!batch.length) continue;
      if (stage.target.mayHaveRun) forget();
      const unusual = [];
      for (const one of batch) if (this.#looksNew(one, await stage.target.run(one.given, one.when), isInvented)) unusual.push(one);
      const fresh = stage.blocks.glance().map((point) => `${point} ${isInvented}`).filter((mark) => !this.#followed.has(mark));
      stage.target.mayHaveRun = false;
      yield* unusual;
      for (const one of batch) if (!unusual.includes(one) && fresh.some((mark) => !this.#followed.has(mark))) yield one;
      for (const mark of fresh) this.#followed.add(mark);
    }
  }

  /** By what shows without coverage: the outcome, and how many events of each type led to it. */
  #looksNew(played, outcome, isInvented) {
    const counts = new Map([['', 0]]);
    for (const { type } of played.given) counts.set(type, (counts.get(type) ?? 0) + 1);
    const [start, own] = [`${played.when.type} ${kindOf(outcome)} ${isInvented} ${world.wasAsked} ${this.stage.misspelt(played)}`, played.steps.length];
    const marks = [...counts].map(([type, count]) => `${start} ${type} ${bucket(count)}`).filter((mark) => own < (this.#fewest.get(mark) ?? Infinity));
    for (const mark of marks) this.#fewest.set(mark, own);
    return marks.length > 0;
  }
}
