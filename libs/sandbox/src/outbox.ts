/** Sends together what is posted in one turn of the event loop, as a write to a pipe costs more than a small task. */
export function outbox<T>(send: (batch: T[]) => void): (message: T) => void {
  const batch: T[] = [];
  return (message) => {
    if (batch.push(message) === 1) setImmediate(() => send(batch.splice(0)));
  };
}
