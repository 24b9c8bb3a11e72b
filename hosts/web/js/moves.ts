// A game's own moves and behaviours. `src/moves.rs` is the other end.
import { ClamberError, requireKnown } from "./error.js";
import { NEXT_STEPS } from "./generated.js";
import { MoveAnswer, MoveFrame, Rules } from "./messages.js";
import { Question } from "./questions.js";
import { tape } from "./tape.js";
import { type Vector, ZERO } from "./types.js";

/** The most numbers in a move's state, the most moves, and the most behaviours. */
const [MAX_NUMBERS, MAX_MOVES, MAX_BEHAVIORS] = [32, 64, 63];

/** It may hold 32 numbers, of which a vector takes three. */
export type MoveState = Record<string, number | boolean | Vector>;

/**
 * A move of the game's own, such as a rope swing. It is polled on the ground and in the air, before the built-in moves.
 * The objects that it is given are reused.
 */
export interface Move {
  /**
   * All of its mutable state, with a fixed set of keys. It is saved and rolled back with the character, and restored
   * before `step` and `hands`, so characters may share a move. A vector is a point, which moves with the held surface.
   */
  state?: MoveState;
  /** The keys of the vectors in `state` that are directions or velocities, and not points. */
  directions?: string[];
  /** Overrides of the default rules, under which the player can let go and the body keeps its momentum. */
  rules?: Partial<Rules>;
  /** Whether it starts now. If so, it sets its state, and may set `answer.surface`. */
  propose(now: MoveFrame, answer: MoveAnswer): boolean;
  /** Says where the body goes in `now.dt` seconds. `answer.velocity` starts as the body's own. */
  step(now: MoveFrame, answer: MoveAnswer): void;
  /** Targets for the left and right palms, or null for a free hand. Called after the body has moved. */
  hands?(now: MoveFrame): [Vector | null, Vector | null];
}

/** Something that adds to walking, such as a dash or a double jump. Others refer to it by its index in the table. */
export interface Behavior {
  /** Which trigger starts it, from 0 to 52. Of several that could start, the first does. */
  trigger: number;
  /** Whether it may start when no behaviour is running. Default: true. */
  fromRest?: boolean;
  /** The indices of the behaviours that it may interrupt. Default: all. */
  predecessors?: number[];
  /** For this many seconds nothing can interrupt it. */
  exitTime?: number;
  /** After this many seconds it ends by itself. */
  duration?: number;
  /** Whether landing, or taking hold of a wall, ends it. */
  endsOnLanding?: boolean;
  /** Whether the stick and jump work, the body turns, and climbs may happen while it runs. Default: true. */
  allowsMoving?: boolean;
  allowsTurning?: boolean;
  allowsClimbing?: boolean;
  /** The velocity that it adds, in the body's local space: right (x), up (y) and forward (z). */
  velocity?: Vector;
  /** The upward speed that the body is given when it starts. */
  launchSpeed?: number;
}

const FLAGS = ["fromRest", "endsOnLanding", "allowsMoving", "allowsTurning", "allowsClimbing"] as const;
const OPTIONS = ["exitTime", "duration", "launchSpeed"] as const;

/** @internal Triggers are the bits of a JavaScript number, which holds 53 exactly. */
export function checkTrigger(trigger: number): void {
  if (!(Number.isInteger(trigger) && trigger >= 0 && trigger <= 52)) {
    throw new ClamberError(`\`trigger\` is ${trigger}, but must be a whole number from 0 to 52`);
  }
}

/** @internal */
export function putBehavior(it: Behavior): void {
  requireKnown(it, ["trigger", "predecessors", "velocity", ...FLAGS, ...OPTIONS]);
  checkTrigger(it.trigger);
  const { predecessors } = it;
  const isIndex = (index: number): boolean => Number.isInteger(index) && index >= 0 && index < MAX_BEHAVIORS;
  if (predecessors && !(predecessors.length <= MAX_BEHAVIORS && predecessors.every(isIndex))) {
    throw new ClamberError("`predecessors` must be indices within the table");
  }
  const bad = OPTIONS.find((name) => it[name] !== undefined && !Number.isFinite(it[name]));
  if (bad) throw new ClamberError(`\`${bad}\` must be a finite number`);
  tape.rewind().put(it.trigger);
  for (const name of FLAGS) tape.putFlag(it[name] ?? name !== "endsOnLanding");
  for (const name of OPTIONS) tape.put(it[name] ?? NaN);
  tape.putVector(it.velocity ?? ZERO).putFlag(!!predecessors);
  for (const number of [predecessors?.length ?? 0, ...(predecessors ?? [])]) tape.put(number);
}

const [LOOSE, BLANK] = [new Rules(), new MoveAnswer()];

/** @internal Handles the WebAssembly's calls to a character's custom moves. */
export class Scripts {
  private readonly now = new MoveFrame();
  private readonly given = new MoveAnswer();
  private readonly vectors = [this.given.velocity, this.given.correction, this.given.facing];
  private readonly rules = new Rules();

  constructor(readonly moves: readonly Move[]) {
    const isMove = (move: Move): boolean => typeof move?.propose === "function" && typeof move.step === "function";
    if (!(moves.length <= MAX_MOVES && moves.every(isMove))) {
      throw new ClamberError(
        `\`moves\` must be at most ${MAX_MOVES} objects, each with the functions propose and step`,
      );
    }
    for (const move of moves) {
      requireKnown(move.rules ?? {}, Object.keys(LOOSE));
      tape.rewind();
      putState(move);
    }
  }

  answer(question: Question): number {
    const { now, given } = this;
    const move = this.moves[tape.rewind().number()];
    if (question === Question.Rules) {
      Object.assign(this.rules, LOOSE, move.rules);
      tape.rewind();
      Rules.write(this.rules);
      return 1;
    }
    MoveFrame.read(now);
    if (question !== Question.Propose) readState(move);
    if (question === Question.Hands) return move.hands ? putHands(move.hands(now)) : 0;

    // The move may have put its own vectors in the answer. Swap ours back in, so as not to overwrite those.
    Object.assign(given, BLANK);
    given.velocity = Object.assign(this.vectors[0], now.velocity);
    given.correction = Object.assign(this.vectors[1], ZERO);
    given.facing = Object.assign(this.vectors[2], ZERO);
    if (question === Question.Step) move.step(now, given);
    else if (!move.propose(now, given)) return 0;
    if (!NEXT_STEPS.includes(given.next))
      throw new ClamberError(`\`answer.next\` must be one of ${NEXT_STEPS.join(", ")}`);
    given.surface ??= NaN;
    tape.rewind();
    MoveAnswer.write(given);
    putState(move);
    return 1;
  }
}

function putHands(hands: (Vector | null)[]): number {
  tape.rewind();
  for (let side = 0; side < 2; side++) {
    const hand = hands[side];
    if (hand) tape.putFlag(true).putVector(hand);
    else tape.putFlag(false);
  }
  return 1;
}

/** Writes bit masks of the offsets at which points and directions start, and then the state's numbers. */
function putState({ state = {}, directions = [] }: Move): void {
  const masks = tape.at;
  tape.put(0).put(0);
  const start = tape.at;
  for (const key in state) {
    const [value, from] = [state[key], tape.at];
    if (typeof value !== "object") tape.put(typeof value === "string" ? NaN : Number(value));
    else if (value) {
      tape.numbers[masks + Number(directions.includes(key))] += 2 ** (from - start);
      tape.putVector(value);
    } else tape.put(NaN);
    if (tape.at - start > MAX_NUMBERS) throw new ClamberError(`\`state\` must hold at most ${MAX_NUMBERS} numbers`);
    for (let at = from; at < tape.at; at++) {
      if (Number.isNaN(tape.numbers[at]))
        throw new ClamberError(`\`state.${key}\` must be a number, a boolean or a vector`);
    }
  }
  tape.numbers.fill(0, tape.at, start + MAX_NUMBERS);
}

function readState({ state = {} }: Move): void {
  for (const key in state) {
    const value = state[key];
    // Read into a new vector of the same class: the move may have stored one that is shared with the game.
    if (typeof value === "object")
      state[key] = tape.vector(Object.create(Object.getPrototypeOf(value) as object) as Vector);
    else state[key] = typeof value === "boolean" ? tape.flag() : tape.number();
  }
}
