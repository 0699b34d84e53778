import { type Program, run } from './program.ts';

/** A program whose package has it in `bin`. */
export function condaProgram(name: string, command: string, packageName = name): Program {
  return {
    name,
    executable: `bin/${command}`,
    ...fromCondaForge(packageName),
    advice: `Install ${command} or micromamba`,
  };
}

export function fromCondaForge(...packages: string[]): Pick<Program, 'tools' | 'install'> {
  return {
    tools: ['micromamba', 'mamba', 'conda'],
    async install(conda, folder) {
      await run(conda, ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages]);
    },
  };
}
