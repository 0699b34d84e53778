import { EMBEDDED } from '../harness/instance.ts';
import { testEveryCase } from './suite.ts';

testEveryCase(EMBEDDED);
