import {
  ArrowDownWideNarrow,
  ArrowRight,
  Box,
  CalendarClock,
  CircleHelp,
  ClipboardList,
  Clock,
  Code,
  CodeXml,
  CopyMinus,
  Database,
  FileText,
  Filter,
  GitCompare,
  Globe,
  Hourglass,
  Image,
  KeyRound,
  Layers,
  LogIn,
  type LucideIcon,
  Mail,
  Merge,
  MousePointerClick,
  OctagonX,
  PencilLine,
  Repeat,
  Reply,
  Send,
  Server,
  Sigma,
  Signpost,
  Split,
  StickyNote,
  Table,
  Webhook,
  Workflow,
  Zap,
} from 'lucide-react';
import type { ReactNode } from 'react';

/** The first pattern that fits a type's name gives its icon and its hue. */
const LOOKS: [RegExp, LucideIcon, string][] = [
  [/^webhook$/, Webhook, 'start'],
  [/^manualTrigger$/, MousePointerClick, 'start'],
  [/^(scheduleTrigger|cron|interval)$/, Clock, 'start'],
  [/^executeWorkflowTrigger$/, LogIn, 'start'],
  [/^form/, ClipboardList, 'start'],
  [/(Trigger|Imap)$/, Zap, 'start'],
  [/^if$/, Split, 'flow'],
  [/^switch$/, Signpost, 'flow'],
  [/^filter$/, Filter, 'flow'],
  [/^merge$/, Merge, 'flow'],
  [/^compareDatasets$/, GitCompare, 'flow'],
  [/^splitInBatches$/, Repeat, 'flow'],
  [/^wait$/, Hourglass, 'flow'],
  [/^noOp$/, ArrowRight, 'flow'],
  [/^executeWorkflow$/, Workflow, 'flow'],
  [/^stopAndError$/, OctagonX, 'stop'],
  [/^(set|renameKeys|executionData)$/, PencilLine, 'data'],
  [/^(code|function)/, Code, 'data'],
  [/^(sort|limit)$/, ArrowDownWideNarrow, 'data'],
  [/^summarize$/, Sigma, 'data'],
  [/^removeDuplicates$/, CopyMinus, 'data'],
  [/^(aggregate|splitOut|itemLists)$/, Layers, 'data'],
  [/^dateTime$/, CalendarClock, 'data'],
  [/^(crypto|jwt|totp)$/, KeyRound, 'data'],
  [/^(html|xml|markdown)/, CodeXml, 'data'],
  [/^editImage$/, Image, 'data'],
  [/file|binary|compression|pdf/i, FileText, 'data'],
  [/^(httpRequest|graphql|rss)/, Globe, 'outside'],
  [/^respondToWebhook$/, Reply, 'outside'],
  [/postgres|sql|mongo|redis/i, Database, 'outside'],
  [/sheets/i, Table, 'outside'],
  [/mail/i, Mail, 'outside'],
  [/slack|telegram|discord|mqtt|amqp|rabbit|kafka/i, Send, 'outside'],
  [/ftp|ssh|s3/i, Server, 'outside'],
  [/^stickyNote$/, StickyNote, 'plain'],
];

export function NodeIcon({ type, unknown }: { type: string; unknown?: boolean }): ReactNode {
  const name = type.split('.').at(-1)!;
  const [, Icon = unknown ? CircleHelp : Box, hue = unknown ? 'plain' : 'outside'] =
    (!unknown && LOOKS.find(([pattern]) => pattern.test(name))) || [];
  return (
    <span className={`node-icon ${hue}`}>
      <Icon aria-hidden />
    </span>
  );
}
