/** @internal */
export function bytesOf(base64: string): Uint8Array {
  const letters = atob(base64);
  return new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
}
