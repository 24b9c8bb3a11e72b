// Dispatches the WebAssembly's calls into JavaScript. `src/callbacks.rs` is the other end.

/** Runs a callback, with its arguments and results on the tape. Returns 0 for no result. */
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

/** Stacks indexed by `depth`, as a callback may call clamber again. They never shrink, so they make no garbage. */
const answerers: (Answerer | undefined)[] = [];
const scripts: (Answerer | undefined)[] = [];
const thrown: ({ error: unknown } | undefined)[] = [];
let depth = -1;

/** `script` handles the callbacks of a character's custom moves. */
export function beginAsking(answerer: Answerer, script?: Answerer): void {
  answerers[++depth] = answerer;
  scripts[depth] = script;
  thrown[depth] = undefined;
}

/** Rethrows a callback's exception. `ask` caught it, as unwinding through WebAssembly would leave a call half done. */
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
