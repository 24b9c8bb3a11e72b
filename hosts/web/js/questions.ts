// What the WebAssembly asks while it runs. `src/scripted.rs` is the other end.

/** Answers the question that is on the tape. Zero is "nothing". */
export interface Answerer {
  answer(question: number): number;
}

export const enum Question {
  Ray,
  Sweep,
  Surface,
  Friction,
  Moving,
  NextListed,
  Water,
  Ladder,
  CarriesNothing,
  Probe,
  HasThrown,
  Dynamic,
  DynamicBody,
  Gather,
  NextSolid,
  Triangles,
  NextVectors,
  Propose,
  Step,
  Hands,
  Rules,
}

/** One for each call under way, as a callback may use clamber too. The arrays never shrink, so they make no garbage. */
const answerers: (Answerer | undefined)[] = [];
const scripts: (Answerer | undefined)[] = [];
const thrown: ({ error: unknown } | undefined)[] = [];
let depth = -1;

/** `script` answers for a character's own moves. */
export function beginAsking(answerer: Answerer, script?: Answerer): void {
  answerers[++depth] = answerer;
  scripts[depth] = script;
  thrown[depth] = undefined;
}

/** Throws what a callback threw. It must not unwind through the WebAssembly, which would be left half way. */
export function endAsking(): void {
  const failure = thrown[depth];
  scripts[depth] = undefined;
  answerers[depth--] = undefined;
  if (failure) throw failure.error;
}

export function ask(question: Question): number {
  if (question === Question.HasThrown) return thrown[depth] ? 1 : 0;
  try {
    const answerer = (question >= Question.Propose ? scripts : answerers)[depth];
    return thrown[depth] ? 0 : (answerer?.answer(question) ?? 0);
  } catch (error) {
    thrown[depth] = { error };
    return 0;
  }
}
