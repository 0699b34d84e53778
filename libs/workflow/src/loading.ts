/**
 * Thrown by a synchronous read of an earlier output that is not in memory yet. Whoever catches it awaits `loaded`
 * and reads again, so the common case, where everything is at hand, costs no promise.
 */
export class NotLoaded extends Error {
  constructor(readonly loaded: Promise<void>) {
    super('An earlier output is still loading');
  }
}

/** Calls `read`, which must change nothing, until all that it needs is in memory. */
export async function whenLoaded<T>(read: () => T): Promise<T> {
  for (;;) {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await error.loaded;
    }
  }
}
