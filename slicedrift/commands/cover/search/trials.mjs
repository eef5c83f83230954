// Running candidates on the real deciders. These words are used throughout the search:
// - A candidate is {steps, when}: a history, and a command for the target, which is the decider being searched.
// - A step is {message, by}: a command that the decider `by` turns into events, or, with no `by`, a stated event.
// - A stated event is invented if some decider emits its type, as nothing shows that it would emit this one.
// - A trial is a candidate that has been run, with its outcome and its coverage.
// - A feature is what a trial shows: a point of coverage, the rule that refuses, or a bug.
// - A rule is known by the place that refuses, and by each phrase of the refusal for this type of command.
import { Blocks, resetCoverage } from './blocks.mjs';
import { clockAndChance } from './clock_and_chance.mjs';
import { isBug, keyWithPlace } from './decider.mjs';
import { at, isTime, leaves, mapped, same } from './values.mjs';

const VARIANTS = 6;
const MOST_HANGS = 20;
const MOST_CACHED = 50_000;

export const isRuleFeature = (feature) => feature.startsWith('rule ');
export const isBugFeature = (feature) => feature.startsWith('bug ');
export const messagesOf = ({ steps, when }) => [...steps.map((step) => step.message), when];

function pathsOfTimes(message) {
  const times = leaves(message).filter(([, value]) => isTime(value));
  return times.map(([path]) => path);
}

/** Runs the candidates of one search. */
export class TrialRunner {
  /** For each type of event, the deciders and commands that were seen to emit it. */
  emitters = new Map();
  #deciders;
  #emittedCache = new Map();
  #pathsOfTimes;

  constructor(deciders, request) {
    this.#deciders = deciders;
    this.#pathsOfTimes = mapped(request.plain, pathsOfTimes);
    this.request = request;
    this.target = deciders.get(request.target);
    this.target.mayHaveRun = true;
    this.targetCommands = request.deciders[request.target].commands;
    this.blocks = new Blocks(this.target.files);
  }

  async run(candidate) {
    const { when } = candidate;
    const { steps, history, given } = await this.play(candidate.steps);
    if (this.target.mayHaveRun) resetCoverage();
    const outcome = await this.target.run(given, when);
    const ranges = this.blocks.takeRanges();
    this.target.mayHaveRun = false;
    const mayChange = clockAndChance.wasUsed && !isBug(outcome);
    const isSteady = !mayChange || Boolean(await this.target.steadyPart(given, when, outcome, VARIANTS));
    const statedCount = steps.filter((step) => !step.by).length;
    return { steps, when, history, given, outcome, ranges, isSteady, statedCount };
  }

  /** The steps that had an effect, all their events, and those that the target hears. */
  async play(steps) {
    const effective = [];
    const history = [];
    for (const step of steps) {
      const events = step.by ? await this.emittedBy(step, history) : [step.message];
      if (events.length) effective.push(step);
      history.push(...events);
    }
    return { steps: effective, history, given: this.#heardBy(this.request.target, history) };
  }

  /** The events of a step's command. None if it is refused, or if a test could not spell them. */
  async emittedBy({ by, message }, history) {
    const heard = this.#heardBy(by, history);
    const key = JSON.stringify([by, message, heard]);
    if (this.#emittedCache.has(key)) return this.#emittedCache.get(key);

    const decider = this.#deciders.get(by);
    const { events = [] } = decider.hangs > MOST_HANGS ? {} : await decider.run(heard, message);
    this.target.mayHaveRun ||= decider.files.some((file) => this.blocks.files.has(file));
    for (const { type } of events) {
      if (!this.emitters.has(type)) this.emitters.set(type, new Map());
      this.emitters.get(type).set(`${by} ${message.type}`, { by, type: message.type });
    }
    const canBeWritten = leaves(events).every(([, value]) => !value?.$other);
    if (this.#emittedCache.size > MOST_CACHED) this.#emittedCache.clear();
    this.#emittedCache.set(key, canBeWritten ? events : []);
    return this.#emittedCache.get(key);
  }

  /** The shortest steps to each type of event that plain commands lead to. Chance seldom finds the longer ones. */
  async shortestHistories() {
    const { deciders, plain } = this.request;
    const plainSteps = Object.entries(deciders).flatMap(([by, { commands }]) =>
      commands.map((type) => ({ by, message: plain[type] })),
    );
    const found = [[]];
    const seen = new Set();
    for (const before of found) {
      for (const step of plainSteps) {
        const { steps, history } = await this.play([...before, step]);
        if (history.some(({ type }) => !seen.has(type))) found.push(steps);
        for (const { type } of history) seen.add(type);
      }
    }
    return found;
  }

  inventedCount(steps) {
    return steps.filter(({ by, message }) => !by && this.emitters.has(message.type)).length;
  }

  /** Whether something else stands where a time usually does. */
  hasMalformedTime(candidate) {
    return messagesOf(candidate).some((message) =>
      this.#pathsOfTimes[message.type]?.some((path) => !isTime(at(message, path))),
    );
  }

  /** Each with how often the trial showed it. A bug is the only feature of its trial. */
  featuresOf({ when, outcome, ranges }) {
    if (isBug(outcome)) return new Map([[`bug ${keyWithPlace(outcome)}`, 1]]);
    const features = this.blocks.counts(ranges);
    if (outcome.place) features.set(`rule ${keyWithPlace(outcome)}`, 1);
    for (const phrase of outcome.phrases ?? []) features.set(`rule ${when.type} ${phrase}`, 1);
    return features;
  }

  /** Whether the outcome would be another without the last event of this type. */
  async dependsOn(type, { steps, when }) {
    const { given } = await this.play(steps);
    const last = given.findLastIndex((event) => event.type === type);
    if (last < 0) return false;
    const withIt = await this.target.run(given, when);
    const withoutIt = await this.target.run(given.toSpliced(last, 1), when);
    return !same(withIt, withoutIt);
  }

  #heardBy(name, history) {
    const { events } = this.request.deciders[name];
    return history.filter((event) => events.includes(event.type));
  }
}
