// Exploring: change the best candidates so far, and keep each that does something new, or does it more plainly.
import { BatchFilter, bucket } from './batches.mjs';
import { outcomeKey } from './decider.mjs';
import { Mutator } from './mutate.mjs';

const MOST_TRIES = 20_000;
/** How many tries without anything new end the search. It tries longer while it knows of something to gain. */
const PATIENCE = { whenComplete: 1500, whenIncomplete: 6000 };
const MOST_HANGS = 40;
const BATCH_SIZE = 50;
const CHANGE_COUNTS = [1, 1, 1, 2, 2, 3, 4];
const COST = { unsteady: 1e10, inventedEvent: 1e7, statedEvent: 1e5, malformedTime: 5e4, step: 1e3 };

/** Collects the cheapest trial for each feature of one decider. */
export class Explorer {
  /** For each feature, the cheapest trial that has it. */
  best = new Map();
  #corpus = new Map();
  #seenResults = new Set();
  #planned = [];
  #filter;
  #mutator;

  constructor(runner, variation) {
    this.runner = runner;
    this.variation = variation;
    this.#filter = new BatchFilter(runner);
    this.#mutator = new Mutator(runner, variation);
  }

  /** The trials from which new candidates are made. */
  get corpus() {
    return [...new Set(this.#corpus.values())];
  }

  /** The lower, the better a test it makes. */
  costOf(trial) {
    const unsteadiness = trial.isSteady ? 0 : COST.unsteady;
    return unsteadiness + this.runner.inventedCount(trial.steps) * COST.inventedEvent + trial.size;
  }

  async explore(deadline) {
    let triesAtLastNews = 0;
    let tries = 0;
    while (this.#corpus.size && tries < MOST_TRIES && this.runner.target.hangs < MOST_HANGS) {
      if (performance.now() >= deadline) return;
      tries += BATCH_SIZE;
      for await (const candidate of this.#filter.promising(await this.#nextBatch())) {
        if (await this.attempt(candidate)) triesAtLastNews = tries;
      }
      if (!this.#planned.length && tries - triesAtLastNews > this.#patience()) return;
    }
  }

  /** Gives the candidate a trial. True if it showed a feature for the first time. */
  async attempt(candidate) {
    const trial = await this.runner.run(candidate);
    trial.size = this.#sizeOf(trial);
    const features = this.runner.featuresOf(trial);
    const isInvented = this.runner.inventedCount(trial.steps) > 0;
    const hangs = trial.outcome.kind === 'hang';
    const result = `${trial.when.type} ${outcomeKey(trial.outcome)} ${isInvented}`;
    const hasNewFeature = [...features.keys()].some((feature) => !this.best.has(feature));
    const isNew = hasNewFeature || !this.#seenResults.has(result);
    if (isNew && !isInvented && !hangs) this.#planned.push(...this.#neighboursOf(trial));

    this.#seenResults.add(result);
    this.#filter.markSeen(features.keys(), isInvented);
    for (const [feature, count] of features) {
      this.#keepIfCheaper(this.best, feature, trial);
      if (!hangs) this.#keepIfCheaper(this.#corpus, `${feature} ${bucket(count)} ${result}`, trial);
    }
    return hasNewFeature;
  }

  #sizeOf(trial) {
    const characters = JSON.stringify([trial.given, trial.when]).length;
    const size = trial.statedCount * COST.statedEvent + trial.steps.length * COST.step + characters / 10;
    return this.runner.hasMalformedTime(trial) ? size + COST.malformedTime : size;
  }

  #keepIfCheaper(trials, key, trial) {
    if (!trials.has(key) || this.costOf(trial) < this.costOf(trials.get(key))) trials.set(key, trial);
  }

  /** The candidates next to a new trial. They are too likely to get further to be left to chance. */
  #neighboursOf({ steps, when, history, outcome }) {
    const { request, targetCommands } = this.runner;
    const withConstants = this.variation.withConstants(when).map((other) => ({ steps, when: other }));
    if (!outcome.events?.length) return withConstants;
    const longer = [...steps, { by: request.target, message: when }];
    const nextCommands = targetCommands.map((type) => this.variation.fitted(request.plain[type], [...history, when]));
    const continued = [when, ...nextCommands].map((next) => ({ steps: longer, when: next }));
    return [...withConstants, ...continued];
  }

  async #nextBatch() {
    const { dice } = this.variation;
    const { corpus } = this;
    const batch = this.#planned.splice(0, BATCH_SIZE);
    while (batch.length < BATCH_SIZE) {
      let candidate = dice.pick(corpus);
      const changes = dice.pick(CHANGE_COUNTS);
      for (let done = 0; done < changes; done++) candidate = await this.#mutator.changed(candidate, corpus);
      batch.push(candidate);
    }
    return batch;
  }

  #patience() {
    const missesAPoint = this.runner.blocks.knownPoints.some((point) => !this.best.has(point));
    const hasPoorTrial = [...this.best.values()].some(
      (trial) => !trial.isSteady || this.runner.inventedCount(trial.steps),
    );
    const mayMissARule = this.runner.target.phrases.hasUnseenSentence;
    return missesAPoint || mayMissARule || hasPoorTrial ? PATIENCE.whenIncomplete : PATIENCE.whenComplete;
  }
}
