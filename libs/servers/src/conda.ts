import { type Program, run } from './program.ts';

export function fromCondaForge(...packages: string[]): Pick<Program, 'tools' | 'install'> {
  return {
    tools: ['micromamba', 'mamba', 'conda'],
    async install(conda, folder) {
      await run(conda, ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages]);
    },
  };
}
