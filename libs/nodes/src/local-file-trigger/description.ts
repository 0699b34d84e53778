import {
  choice,
  choices,
  collection,
  flag,
  type NodeDescription,
  number,
  type Property,
  requiredText,
  text,
} from '@millrace/node-kit';

const EVENTS = {
  add: 'File added',
  change: 'File changed',
  unlink: 'File deleted',
  addDir: 'Folder added',
  unlinkDir: 'Folder deleted',
};

export type FileEvent = keyof typeof EVENTS;

export interface Parameters {
  triggerOn: 'file' | 'folder';
  path: string;
  /** Unset for a file, which only changes. */
  events?: FileEvent[];
  options: {
    depth?: number;
    followSymlinks?: boolean;
    ignored?: string;
    ignoreInitial?: boolean;
    ignoreMode?: 'match' | 'contain';
  };
}

/** Orchestrators read these, and run no user code. */
const fixed = (properties: Property[]): Property[] => properties.map((each) => ({ ...each, noDataExpression: true }));

const ALWAYS_ON = 'Always on, whatever is set here.';

export const description: NodeDescription = {
  name: 'n8n-nodes-base.localFileTrigger',
  displayName: 'Local File Trigger',
  description: 'Starts the workflow for each change to a file or in a folder. It gives `{event, path}`.',
  version: [1],
  properties: fixed([
    choice('triggerOn', 'Watch', { folder: 'A folder', file: 'A file' }),
    requiredText('path', 'Path'),
    {
      name: 'events',
      displayName: 'Events',
      type: 'multiOptions',
      default: [],
      options: choices(EVENTS),
      displayOptions: { show: { triggerOn: ['folder'] } },
    },
    collection(
      'options',
      'Options',
      fixed([
        { ...number('depth', 'Levels of folders to enter', -1), description: '-1 enters all.' },
        flag('followSymlinks', 'Follow links', true),
        text('ignored', 'Ignore'),
        choice('ignoreMode', 'Ignore paths that', { match: 'Match this pattern', contain: 'Contain this text' }),
        flag('ignoreInitial', 'Ignore what is there on publishing', true),
        { ...flag('awaitWriteFinish', 'Wait until a file stops growing', true), description: ALWAYS_ON },
        { ...flag('usePolling', 'Poll', true), description: ALWAYS_ON },
      ]),
    ),
  ]),
};
