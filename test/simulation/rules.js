/**
 * Rules that `--without` takes out of the simulation's own build, to show that it notices.
 * Each is a file, a text in it, and what stands there instead.
 */
export const RULES = {
  'check-before-effect': ['worker/src/step-handler.ts', 'if (!isChecked) await this.#requireDue(step);', ''],
  'check-for-stop': ['worker/src/step-handler.ts', ' || row.stopRequested || isFinal(row.status)', ''],
  sweeper: ['orchestrator/src/sweeper.ts', 'this.recovery.recover(journal, seq)', 'undefined'],
  'backlog-watch': ['admission/backlog-watch.ts', 'this.admission.look(name);', ''],
  'reach-outside-first': [
    'consequences/follow-up.ts',
    'await this.reachOutside(record);',
    "this.duties.track('Reaching outside', this.reachOutside(record));",
  ],
  'timer-before-status': [
    'consequences/follow-up.ts',
    'await this.storage.addTimer(timer)',
    "this.duties.track('Adding a timer', this.storage.addTimer(timer))",
  ],
  'reminder-before-resume': ['webhooks/resumption.ts', 'this.storage.remind(', 'Promise.resolve('],
  'seq-in-status': ['sqlite/executions.ts', ' AND seq < ?1', ''],
  'first-insert-wins': [
    'orchestrator/src/committer.ts',
    'await this.storage.append(record)',
    '(await this.storage.append(record), true)',
  ],
  'derived-ids': ['orchestrator/src/derived-executions.ts', '(start.at, cause, turn)', '(Date.now(), cause, turn)'],
  'reply-from-journal': ['webhooks/held-requests.ts', 'checks.push(this.#readJournal(held));', ';'],
  'event-key-names-execution': ['webhooks/repeats.ts', 'turn === 0 ? first.journal', 'turn === 0 ? record.journal'],
  'key-held-through-waits': [
    'admission/round.ts',
    'const blocked = new Set(keyed.filter(({ journal }) => !allowed.has(journal)));',
    'const blocked = new Set(keyed.filter(({ key }) => inSlots.has(key)));',
  ],
};
