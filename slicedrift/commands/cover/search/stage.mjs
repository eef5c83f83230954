// Where candidates are tried. A candidate is {steps, when}. A step is {message, by}: a command that the decider `by`
// turns into events, or, with no `by`, an event that is merely stated.
import { Blocks, forget } from './blocks.mjs';
import { isBug, kindOf } from './decider.mjs';
import { at, leaves, mapped, same, timeOf } from './values.mjs';
import { world } from './world.mjs';

const WORLDS = 6;

export class Stage {
  /** For each type of event, the deciders and commands that were seen to emit it. */
  emitters = new Map();
  #played = new Map();
  #times;

  constructor(deciders, brief) {
    this.deciders = deciders;
    this.brief = brief;
    this.target = deciders.get(brief.target);
    this.target.mayHaveRun = true;
    this.#times = mapped(brief.plain, (message) => leaves(message).flatMap(([path, value]) => (Number.isNaN(timeOf(value)) ? [] : [path])));
    this.blocks = new Blocks(this.target.files);
  }

  #heardBy = (name, history) => history.filter((event) => this.brief.cast[name].events.includes(event.type));

  /** The steps that had an effect, all their events, and those that the target hears. */
  async play(steps) {
    const [effective, history] = [[], []];
    for (const step of steps) {
      const events = step.by ? await this.emitted(step, history) : [step.message];
      if (events.length) effective.push(step);
      history.push(...events);
    }
    return { steps: effective, history, given: this.#heardBy(this.brief.target, history) };
  }

  async emitted({ by, message }, history) {
    const heard = this.#heardBy(by, history);
    const key = JSON.stringify([by, message, heard]);
    if (!this.#played.has(key)) {
      const { events = [] } = this.deciders.get(by).hangs > 20 ? {} : await this.deciders.get(by).run(heard, message);
      this.target.mayHaveRun ||= this.deciders.get(by).files.some((file) => this.blocks.files.has(file));
      const canBeWritten = leaves(events).every(([, value]) => !value?.$other);
      if (this.#played.size > 50_000) this.#played.clear();
      this.#played.set(key, canBeWritten ? events : []);
      for (const { type } of events) this.emitters.set(type, (this.emitters.get(type) ?? new Map()).set(`${by} ${message.type}`, { by, type: message.type }));
    }
    return this.#played.get(key);
  }

  /** For each type of event that plain commands lead to, the shortest way. Chance seldom finds one through several deciders. */
  async openings() {
    const { cast, plain } = this.brief;
    const commands = Object.entries(cast).flatMap(([by, one]) => one.commands.map((type) => ({ by, message: plain[type] })));
    const [found, seen] = [[[]], new Set()];
    for (const before of found) {
      for (const step of commands) {
        const { steps, history } = await this.play([...before, step]);
        if (history.some(({ type }) => !seen.has(type))) found.push(steps);
        for (const { type } of history) seen.add(type);
      }
    }
    return found;
  }

  async trial({ steps: wanted, when }) {
    const { steps, history, given } = await this.play(wanted);
    if (this.target.mayHaveRun) forget();
    const outcome = await this.target.run(given, when);
    const [ranges, mayChange] = [this.blocks.take(), world.wasAsked && !isBug(outcome)];
    this.target.mayHaveRun = false;
    const isSteady = !mayChange || Boolean(await this.target.steady(given, when, outcome, WORLDS));
    return { steps, when, history, given, outcome, ranges, isSteady, stated: steps.filter((step) => !step.by).length };
  }

  /** How many events are merely stated, though a decider emits their like. */
  invented = (steps) => steps.filter(({ by, message }) => !by && this.emitters.has(message.type)).length;

  /** Whether something else stands where a time usually does. */
  misspelt = ({ steps, when }) =>
    [when, ...steps.map((step) => step.message)].some((message) => this.#times[message.type]?.some((path) => Number.isNaN(timeOf(at(message, path)))));

  /** What a trial shows: its points and the rule that refuses, or else its bug. */
  features({ outcome, ranges }) {
    if (isBug(outcome)) return new Map([[`bug ${kindOf(outcome)}`, 1]]);
    const points = this.blocks.counts(ranges);
    return outcome.place ? points.set(`rule ${kindOf(outcome)}`, 1) : points;
  }

  /** Whether the outcome would be another without the last event of this type. */
  async dependsOn(type, { steps, when }) {
    const { given } = await this.play(steps);
    const last = given.findLastIndex((event) => event.type === type);
    return last >= 0 && !same(await this.target.run(given, when), await this.target.run(given.toSpliced(last, 1), when));
  }
}
