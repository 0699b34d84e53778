import { CLUSTER } from '../harness/instance.ts';
import { testEveryCase } from './suite.ts';

testEveryCase(CLUSTER, { ONE_NODE_PER_STEP: 'true' });
