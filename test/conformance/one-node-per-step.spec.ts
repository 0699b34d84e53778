import { EMBEDDED } from '../harness/instance.ts';
import { testEveryCase } from './suite.ts';

testEveryCase(EMBEDDED, { ONE_NODE_PER_STEP: 'true' });
