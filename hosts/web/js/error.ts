import { last_refusal } from "./wasm/raw.js";

/** Thrown by a call that was refused. The object that it was called on is unchanged. */
export class ClamberError extends Error {
  override name = "ClamberError";
  /** The setting or input at fault, such as `mover.run_speed`. */
  readonly field: string | undefined;

  constructor(message: string) {
    super(message);
    this.field = /`([^`]*)`/.exec(message)?.[1];
  }
}

/** @internal Unwraps a WebAssembly call's result, and throws its error message if it failed. */
export function accepted<T>(answer: T | false | undefined): T {
  if (answer === false || answer === undefined) throw new ClamberError(last_refusal());
  return answer;
}

/** @internal Rejects unknown keys, as a misspelt option would otherwise do nothing. */
export function requireKnown(options: object, known: readonly string[]): void {
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray !== undefined) throw new ClamberError(`\`${stray}\` must be one of ${known.join(", ")}`);
}
