// The search of one decider, from request to answer: one small input for each path that the tests miss and for each
// bug, and what the code makes of each spec. `trials.mjs` explains the words.
import { isPassedBy, placeOf } from './blocks.mjs';
import { isBug } from './decider.mjs';
import { Explorer } from './explore.mjs';
import { shrink } from './shrink.mjs';
import { isBugFeature, isRuleFeature, TrialRunner } from './trials.mjs';
import { at, put, same } from './values.mjs';
import { Dice, Variation } from './variation.mjs';

const VARIANTS = 120;
const FILLINGS = 300;
const FILLINGS_BEFORE_RESET = 6;
const TRIES_FOR_A_BLANK = 10;
const MOST_HANGS = 60;

const asCandidate = ({ given, when }) => ({ steps: given.map((message) => ({ message })), when });

export async function search(deciders, request) {
  const runner = new TrialRunner(deciders, request);
  const variation = new Variation(new Dice(request.seed), request);
  const explorer = new Explorer(runner, variation);

  const trialsOfTests = [];
  for (const scenario of request.scenarios) trialsOfTests.push(await runner.run(asCandidate(scenario)));
  if (trialsOfTests.length && trialsOfTests.every((trial) => isBug(trial.outcome))) {
    const cause = trialsOfTests[0].outcome.text ?? 'they hang';
    return { problem: `its own tests cannot be replayed (${cause}), so the types of its messages are not understood` };
  }
  for (const candidate of await firstCandidates(runner)) await explorer.attempt(candidate);
  if (!explorer.best.size) return { problem: 'Node reports no coverage of its source file' };
  await explorer.explore(performance.now() + request.seconds * 1000);

  const specs = [];
  for (const spec of request.specs) specs.push(await outcomesOfSpec(spec, runner, variation));
  const paths = await missedPaths(explorer, featuresOfTests(runner, trialsOfTests));
  return { paths, specs };
}

/** The tests, the specs, and each plain command after each short history. */
async function firstCandidates(runner) {
  const { scenarios, specs, plain } = runner.request;
  const candidates = [...scenarios, ...specs].map(asCandidate);
  for (const steps of await runner.shortestHistories()) {
    for (const type of runner.targetCommands) candidates.push({ steps, when: plain[type] });
  }
  return candidates;
}

/** Without the points on lines that the suite's own coverage says are missed. */
function featuresOfTests(runner, trials) {
  const isOnMissedLine = (point) => {
    const { file, line } = placeOf(point);
    return runner.request.missedLines[file]?.includes(line);
  };
  const passing = trials.filter((trial) => !isBug(trial.outcome));
  const features = passing.flatMap((trial) => [...runner.featuresOf(trial).keys()]);
  return new Set(features.filter((feature) => isRuleFeature(feature) || !isOnMissedLine(feature)));
}

function rankOf(feature) {
  if (isBugFeature(feature)) return 0;
  if (isRuleFeature(feature)) return 3;
  return isPassedBy(feature) ? 2 : 1;
}

/** Each path has only the points that no test and no path before it has. */
async function missedPaths(explorer, covered) {
  const inOrder = ([featureA, trialA], [featureB, trialB]) =>
    rankOf(featureA) - rankOf(featureB) || explorer.costOf(trialA) - explorer.costOf(trialB);
  const paths = [];
  for (const [feature, trial] of [...explorer.best].sort(inOrder)) {
    if (covered.has(feature) || (await needsIgnoredEvent(feature, trial, explorer.runner))) continue;
    const path = await smallestPath(feature, trial, explorer);
    if (!path) continue;
    const points = path.points.filter((point) => !covered.has(point));
    paths.push({ ...path, points, isNewRefusal: points.some(isRuleFeature) });
    for (const point of path.points) covered.add(point);
  }
  return paths;
}

/** Whether only an event that `evolve` ignores leads to the feature. A test of that would record no rule. */
async function needsIgnoredEvent(feature, { given, when }, runner) {
  const handled = given.filter((event) => !runner.request.ignoredEvents.includes(event.type));
  if (handled.length === given.length || isBugFeature(feature)) return false;
  const trial = await runner.run(asCandidate({ given: handled, when }));
  return !runner.featuresOf(trial).has(feature);
}

/** Null for a hang that was only a busy machine. */
async function smallestPath(feature, start, explorer) {
  const { runner, variation } = explorer;
  const trialWithFeature = async (candidate) => {
    const trial = await runner.run(candidate);
    const isSteadyEnough = trial.isSteady || !start.isSteady;
    return runner.featuresOf(trial).has(feature) && isSteadyEnough ? trial : null;
  };
  let trial = await shrink(start, runner, variation, trialWithFeature);
  if (trial.outcome.kind === 'hang' && !(await runner.target.reallyHangs(trial.given, trial.when))) return null;
  const isPoint = !isBug(trial.outcome) && !isRuleFeature(feature);
  if (isPoint) trial = await dependingOnLastEvent(trial, explorer, trialWithFeature);

  const { given, when, outcome } = trial;
  const steady = isBug(outcome) ? outcome : await runner.target.steadyPart(given, when, outcome, VARIANTS);
  const crashesOnStatedEvent = Boolean(outcome.isInEvolve) && trial.statedCount > 0;
  return {
    given,
    when,
    outcome: steady ?? outcome,
    isSteady: Boolean(steady),
    isInvented: runner.inventedCount(trial.steps) > 0 || crashesOnStatedEvent,
    sharesPath: isRuleFeature(feature),
    place: isPoint ? { ...placeOf(feature), isPassedBy: isPassedBy(feature) } : outcome.place,
    points: [...runner.featuresOf(trial).keys()],
  };
}

/** A test that only runs through a branch of `evolve` checks little. This seeks one that depends on that event. */
async function dependingOnLastEvent(trial, { runner, variation, corpus }, trialWithFeature) {
  const type = trial.given.at(-1)?.type;
  if (!type || (await runner.dependsOn(type, trial))) return trial;
  const dependingTrial = async (candidate) => (await runner.dependsOn(type, candidate)) && trialWithFeature(candidate);
  const lastStep = trial.steps.at(-1);
  const mostInvented = runner.inventedCount(trial.steps);
  const others = corpus.filter((other) => runner.inventedCount(other.steps) <= mostInvented && !isBug(other.outcome));
  for (const other of others.sort((a, b) => a.size - b.size)) {
    const fitAtRandom = () => variation.fitted(lastStep.message, other.history);
    for (const message of [lastStep.message, fitAtRandom(), fitAtRandom()]) {
      const found = await dependingTrial({ steps: [...other.steps, { ...lastStep, message }], when: other.when });
      if (found) return shrink(found, runner, variation, dependingTrial);
    }
  }
  return trial;
}

/** What the code makes of a spec: first with plain values for its blanks, then with others. */
async function outcomesOfSpec({ given, when, blanks }, runner, variation) {
  const first = await runner.run(asCandidate({ given, when }));
  const outcomes = [first.outcome];
  const fillings = blanks.length ? FILLINGS : 0;
  let messages;
  for (let done = 0; done < fillings && runner.target.hangs < MOST_HANGS; done++) {
    if (done % FILLINGS_BEFORE_RESET === 0) messages = [...given, when];
    messages = withBlankChanged(messages, variation.dice.pick(blanks), variation);
    const outcome = await runner.target.run(messages.slice(0, -1), messages.at(-1));
    if (!outcomes.some((known) => same(known, outcome))) outcomes.push(outcome);
  }
  return { outcomes, points: [...runner.featuresOf(first).keys()] };
}

/** A random change may hit another field, so it is tried several times. */
function withBlankChanged(messages, blank, variation) {
  const [index, ...path] = blank;
  for (let tries = 0; tries < TRIES_FOR_A_BLANK; tries++) {
    const value = at(variation.changed(messages[index], messages), path);
    if (!same(value, at(messages, blank))) return put(messages, blank, value);
  }
  return messages;
}
