// Telling refusals apart where one helper throws them all, and a plain `throw { code, message }` has no stack.
// A phrase is a text in the decider's source. Unlike a whole message, it holds no value that changes with the input.
import { leaves } from './values.mjs';

const MOST_CACHED = 5000;

function asWholeWords(phrase) {
  const literal = phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const start = /^\w/.test(phrase) ? '\\b' : '';
  const end = /\w$/.test(phrase) ? '\\b' : '';
  return new RegExp(start + literal + end);
}

function isInValuesOf(message, phrase) {
  const holdsIt = ([path, value]) => path[0] !== 'type' && typeof value === 'string' && value.includes(phrase);
  return leaves(message).some(holdsIt);
}

/** The phrases of one decider. */
export class Phrases {
  #longestFirst;
  #byText = new Map();
  #unseenSentences;

  constructor(phrases) {
    this.#longestFirst = phrases.toSorted((a, b) => b.length - a.length);
    this.#unseenSentences = new Set(phrases.filter((phrase) => phrase.includes(' ')));
  }

  /** Whether a text of several words was in no refusal yet. It may be that of a rule that coverage cannot show. */
  get hasUnseenSentence() {
    return this.#unseenSentences.size > 0;
  }

  /** Those that a refusal is made of, without any that it may only repeat from the messages. */
  of({ text, code = '' }, messages) {
    const found = this.#foundIn(`${code}\n${text}`);
    return found.filter((phrase) => !messages.some((message) => isInValuesOf(message, phrase)));
  }

  #foundIn(text) {
    if (this.#byText.has(text)) return this.#byText.get(text);
    const found = [];
    let rest = text;
    for (const phrase of this.#longestFirst) {
      if (!rest.includes(phrase)) continue;
      const others = rest.split(asWholeWords(phrase));
      if (others.length > 1) found.push(phrase);
      rest = others.join('\n');
    }
    for (const phrase of found) this.#unseenSentences.delete(phrase);
    if (this.#byText.size > MOST_CACHED) this.#byText.clear();
    this.#byText.set(text, found);
    return found;
  }
}
