import { CLUSTER } from '../harness/instance.ts';
import { testEveryCase } from './suite.ts';

testEveryCase(CLUSTER);
