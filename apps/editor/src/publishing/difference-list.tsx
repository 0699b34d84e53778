import type { ReactNode } from 'react';
import type { Change, Difference } from '../draft/differences.ts';
import { brief, number, words } from '../ui/format.ts';

const MOST_CHANGES = 30;
const CONTEXT = 40;
const TONES = { added: 'success', removed: 'error', changed: 'warning' };

/** Of two long texts, the part from just before where they begin to differ. */
function excerpts({ before, after }: Omit<Change, 'path'>): (string | undefined)[] {
  const texts = [before, after].map((value) => (value === undefined ? undefined : brief(value, Infinity) || '""'));
  const [old = '', now = ''] = texts;
  let shared = 0;
  while (shared < old.length && old[shared] === now[shared]) shared++;
  return texts.map((text) => text && brief(shared > 2 * CONTEXT ? `…${text.slice(shared - CONTEXT)}` : text, 400));
}

function ChangeRow({ path, ...values }: Change): ReactNode {
  const [before, after] = excerpts(values);
  return (
    <div className="change">
      <span className="muted">{path.replaceAll('.', '.\u200b')}</span>
      <span>
        {before && <del>{before}</del>} {after && <ins>{after}</ins>}
      </span>
    </div>
  );
}

/** `same` is said when there are none. */
export function DifferenceList({ differences, same }: { differences: Difference[]; same: string }): ReactNode {
  if (differences.length === 0) return <p className="muted">{same}</p>;
  return (
    <ul className="differences" aria-label="Differences" tabIndex={0}>
      {differences.map(({ kind, subject, changes }, index) => (
        <li key={index}>
          <div className="row">
            <span className={`badge ${TONES[kind]}`}>{words(kind)}</span>
            <span className="clipped">{subject}</span>
          </div>
          {changes.slice(0, MOST_CHANGES).map((change) => (
            <ChangeRow key={change.path} {...change} />
          ))}
          {changes.length > MOST_CHANGES && <small>And {number(changes.length - MOST_CHANGES)} more</small>}
        </li>
      ))}
    </ul>
  );
}
