import { jest } from '@jest/globals';

// The first cluster on a machine fetches its servers.
jest.setTimeout(300_000);
