import { rmSync } from 'node:fs';

export default function removeBuild() {
  rmSync(process.env.TEST_BUILD, { recursive: true });
}
