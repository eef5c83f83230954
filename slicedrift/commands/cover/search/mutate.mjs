// One random change to a candidate: to its command, or to the steps before it.
import { messagesOf } from './trials.mjs';
import { MOST_REPEATS } from './variation.mjs';

const MOST_STEPS = MOST_REPEATS + 5;
const TRIES_FOR_A_COMMAND = 4;
// A move that is listed twice is made twice as often.
const MOVES_WITHOUT_STEPS = [
  ...['changeValue', 'changeValue', 'changeValue'],
  ...['otherCommand', 'addStep', 'repeatCommand', 'reschedule'],
];
const MOVES = [
  ...MOVES_WITHOUT_STEPS,
  ...['addStep', 'changeStep', 'changeStep', 'repeatStep', 'dropStep', 'moveStep', 'borrowCommand', 'changeEverywhere'],
];

/** Makes new candidates from old ones. Each move gives the `steps` or the `when` that it has changed. */
export class Mutator {
  constructor(runner, variation) {
    this.runner = runner;
    this.request = runner.request;
    this.variation = variation;
    this.dice = variation.dice;
  }

  async changed({ steps, when, history = [] }, corpus) {
    const related = [...history, ...messagesOf({ steps, when })];
    const index = this.dice.below(steps.length);
    const move = this.dice.pick(steps.length ? MOVES : MOVES_WITHOUT_STEPS);
    const change = await this[move]({ steps, when, index, related, corpus });
    return { steps: (change.steps ?? steps).slice(0, MOST_STEPS), when: change.when ?? when, history };
  }

  changeValue({ when, related }) {
    return { when: this.variation.changed(when, related) };
  }

  otherCommand({ related }) {
    const type = this.dice.pick(this.runner.targetCommands);
    return { when: this.variation.fitted(this.request.plain[type], related) };
  }

  borrowCommand({ corpus }) {
    return { when: this.dice.pick(corpus).when };
  }

  reschedule({ when, related }) {
    return { when: this.variation.rescheduled(when, related) };
  }

  changeEverywhere({ steps, when, related }) {
    const changed = this.variation.changed(when, related);
    const follow = (step) => ({ ...step, message: this.variation.withSameChange(step.message, when, changed) });
    return { when: changed, steps: steps.map(follow) };
  }

  changeStep({ steps, index, related }) {
    const message = this.variation.changed(steps[index].message, related);
    return { steps: steps.with(index, { ...steps[index], message }) };
  }

  dropStep({ steps, index }) {
    return { steps: steps.toSpliced(index, 1) };
  }

  moveStep({ steps, index }) {
    const others = steps.toSpliced(index, 1);
    return { steps: others.toSpliced(this.dice.below(steps.length), 0, steps[index]) };
  }

  repeatStep({ steps, index }) {
    const copies = this.#copiesOf(steps[index], this.variation.count());
    return { steps: steps.toSpliced(index + 1, 0, ...copies) };
  }

  repeatCommand({ steps, when }) {
    const count = this.dice.chance(0.5) ? 1 : this.variation.count();
    return { steps: [...steps, ...this.#copiesOf({ by: this.request.target, message: when }, count)] };
  }

  async addStep({ steps, index, related }) {
    const position = this.dice.chance(0.8) ? steps.length : index;
    const { history } = await this.runner.play(steps.slice(0, position));
    let step;
    if (this.dice.chance(0.7)) step = await this.#acceptedCommand(history, related);
    step ??= this.#statedEvent(related);
    return step ? { steps: steps.toSpliced(position, 0, step) } : {};
  }

  /** A command of any decider that leads to events after this history, if a few tries find one. */
  async #acceptedCommand(history, related) {
    const { deciders } = this.request;
    for (let tries = 0; tries < TRIES_FOR_A_COMMAND; tries++) {
      const by = this.dice.pick(Object.keys(deciders));
      const step = { by, message: this.#newMessage(this.dice.pick(deciders[by].commands), related) };
      const events = await this.runner.emittedBy(step, history);
      if (events.length) return step;
    }
    return undefined;
  }

  #statedEvent(related) {
    const { deciders, target, plain } = this.request;
    const type = this.dice.pick(deciders[target].events.filter((event) => event in plain));
    return type ? { message: this.#newMessage(type, related) } : undefined;
  }

  #newMessage(type, related) {
    let message = this.request.plain[type];
    if (this.dice.chance(0.5)) message = this.variation.fitted(message, related);
    if (this.dice.chance(0.4)) message = this.variation.changed(message, related);
    return message;
  }

  #copiesOf({ by, message }, count) {
    const copies = this.variation.series(message, count, (path) => this.variation.shapeOf(message, path));
    return copies.map((copy) => ({ by, message: copy }));
  }
}
