// The search: change the best candidates so far, and keep each that does something new, or does it more plainly.
import { kindOf } from './decider.mjs';
import { bucket, Sieve } from './sieve.mjs';
import { MOST_REPEATS } from './variation.mjs';

const TRIES = { least: 1500, sinceNews: 6000, most: 20_000 };
const MOST_HANGS = 40;
const BATCH = 50;
const MOVES = ['value', 'value', 'value', 'command', 'add', 'again', 'reschedule'];
const MOVES_OF_STEPS = [...MOVES, 'add', 'past', 'past', 'repeat', 'drop', 'move', 'cross', 'everywhere'];

const size = (trial) => trial.stated * 1e5 + trial.steps.length * 1e3 + JSON.stringify([trial.given, trial.when]).length / 10;

export class Explorer {
  /** For each feature, the cheapest trial that has it. */
  best = new Map();
  tries = 0;
  #corpus = new Map();
  #ways = new Set();
  #planned = [];

  constructor(stage, variation) {
    Object.assign(this, { stage, variation, dice: variation.dice, brief: stage.brief, sieve: new Sieve(stage) });
  }

  get corpus() {
    return [...new Set(this.#corpus.values())];
  }

  price = (trial) => (trial.isSteady ? 0 : 1e10) + this.stage.invented(trial.steps) * 1e7 + trial.size;

  /** Whether it showed a feature for the first time. */
  async attempt(candidate) {
    const trial = await this.stage.trial(candidate);
    trial.size = size(trial) + this.stage.misspelt(trial) * 5e4;
    const [known, price] = [this.best.size, this.price(trial)];
    const offer = (holders, key) => (!holders.has(key) || this.price(holders.get(key)) > price) && holders.set(key, trial);
    const [features, isInvented] = [this.stage.features(trial), this.stage.invented(trial.steps) > 0];
    const way = `${trial.when.type} ${kindOf(trial.outcome)} ${isInvented}`;
    this.sieve.saw(features.keys(), isInvented);
    const isNew = !this.#ways.has(way) || [...features.keys()].some((feature) => !this.best.has(feature));
    if (isNew && !isInvented && trial.outcome.kind !== 'hang') this.#planned.push(...this.#neighbours(trial));
    this.#ways.add(way);
    for (const [feature, count] of features) {
      offer(this.best, feature);
      const mark = `${feature} ${bucket(count)} ${way}`;
      if (trial.outcome.kind !== 'hang') offer(this.#corpus, mark);
    }
    return this.best.size > known;
  }

  /** What is too likely to get past something new to be left to chance. */
  #neighbours({ steps, when, history, outcome }) {
    const found = this.variation.withConstants(when).map((other) => ({ steps, when: other }));
    if (!outcome.events?.length) return found;
    const further = [...steps, { by: this.brief.target, message: when }];
    const next = this.brief.cast[this.brief.target].commands.map((type) => this.variation.fitted(this.brief.plain[type], [...history, when]));
    return [...found, ...[when, ...next].map((other) => ({ steps: further, when: other }))];
  }

  async explore(deadline) {
    let [lastNews, corpus] = [0, this.corpus];
    const isOpen = () => this.stage.blocks.known.some((point) => !this.best.has(point)) || [...this.best.values()].some((trial) => !trial.isSteady || this.stage.invented(trial.steps));
    while (corpus.length && this.tries < TRIES.most && this.stage.target.hangs < MOST_HANGS && performance.now() < deadline) {
      const batch = this.#planned.splice(0, BATCH);
      while (batch.length < BATCH) {
        let candidate = this.dice.pick(corpus);
        for (let changes = this.dice.pick([1, 1, 1, 2, 2, 3, 4]); changes; changes--) candidate = await this.changed(candidate, corpus);
        batch.push(candidate);
      }
      this.tries += BATCH;
      for await (const candidate of this.sieve.promising(batch)) if (await this.attempt(candidate)) lastNews = this.tries;
      if (!this.#planned.length && this.tries - lastNews > (isOpen() ? TRIES.sinceNews : TRIES.least)) return;
      corpus = this.corpus;
    }
  }

  async changed({ steps, when, history = [] }, corpus) {
    const { dice, variation } = this;
    const story = [...history, ...steps.map((step) => step.message), when];
    const at = dice.below(steps.length);
    const move = dice.pick(steps.length ? MOVES_OF_STEPS : MOVES);
    if (move === 'value') when = variation.changed(when, story);
    if (move === 'command') when = variation.fitted(this.brief.plain[dice.pick(this.brief.cast[this.brief.target].commands)], story);
    if (move === 'past') steps = steps.with(at, { ...steps[at], message: variation.changed(steps[at].message, story) });
    if (move === 'reschedule') when = variation.rescheduled(when, story);
    if (move === 'everywhere') {
      const before = when;
      when = variation.changed(when, story);
      steps = steps.map((step) => ({ ...step, message: variation.following(step.message, before, when) }));
    }
    if (move === 'drop') steps = steps.toSpliced(at, 1);
    if (move === 'move') steps = steps.toSpliced(at, 1).toSpliced(dice.below(steps.length), 0, steps[at]);
    if (move === 'cross') when = dice.pick(corpus).when;
    if (move === 'again') steps = [...steps, ...this.#repeats({ by: this.brief.target, message: when }, dice.chance(0.5) ? 1 : variation.count())];
    if (move === 'repeat') steps = steps.toSpliced(at + 1, 0, ...this.#repeats(steps[at], variation.count()));
    if (move === 'add') steps = await this.#added(steps, dice.chance(0.8) ? steps.length : at, story);
    return { steps: steps.slice(0, MOST_REPEATS + 5), when, history };
  }

  #repeats({ by, message }, count) {
    return this.variation.series(message, count, (path) => this.variation.shapeOf(message, path)).map((copy) => ({ by, message: copy }));
  }

  async #added(steps, at, story) {
    const { dice, variation, brief } = this;
    const made = (type) => {
      const message = dice.chance(0.5) ? variation.fitted(brief.plain[type], story) : brief.plain[type];
      return dice.chance(0.4) ? variation.changed(message, story) : message;
    };
    const { history } = await this.stage.play(steps.slice(0, at));
    for (let tries = dice.chance(0.7) ? 4 : 0; tries; tries--) {
      const by = dice.pick(Object.keys(brief.cast));
      const step = { by, message: made(dice.pick(brief.cast[by].commands)) };
      if ((await this.stage.emitted(step, history)).length) return steps.toSpliced(at, 0, step);
    }
    const type = dice.pick(brief.cast[brief.target].events.filter((one) => one in brief.plain));
    return type ? steps.toSpliced(at, 0, { message: made(type) }) : steps;
  }
}
