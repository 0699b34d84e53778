import type { NodeDescription, NodeType } from '@millrace/node-kit';
import { aggregate } from './aggregate/index.ts';
import { code, functionItemNode, functionNode } from './code/index.ts';
import { compareDatasets } from './compare-datasets/index.ts';
import { compression } from './compression/index.ts';
import { convertToFile } from './convert-to-file/index.ts';
import { cronNode } from './cron/index.ts';
import { crypto } from './crypto/index.ts';
import { dateTime } from './date-time/index.ts';
import { editImage } from './edit-image/index.ts';
import { errorTrigger } from './error-trigger/index.ts';
import { executeWorkflow } from './execute-workflow/index.ts';
import { executeWorkflowTrigger } from './execute-workflow-trigger/index.ts';
import { executionData } from './execution-data/index.ts';
import { filter } from './filter/index.ts';
import { form } from './form/index.ts';
import { formTrigger } from './form-trigger/index.ts';
import { ftp } from './ftp/index.ts';
import { gmail } from './gmail/index.ts';
import { gmailTrigger } from './gmail/trigger.ts';
import { googleSheets } from './google-sheets/index.ts';
import { googleSheetsTrigger } from './google-sheets/trigger.ts';
import { graphql } from './graphql/index.ts';
import { html } from './html/index.ts';
import { htmlExtract } from './html-extract/index.ts';
import { httpRequest } from './http-request/index.ts';
import { ifNode } from './if/index.ts';
import { imapTrigger } from './imap-trigger/index.ts';
import { interval } from './interval/index.ts';
import { itemLists } from './item-lists/index.ts';
import { jwt } from './jwt/index.ts';
import { limit } from './limit/index.ts';
import { localFileTrigger } from './local-file-trigger/index.ts';
import { loopOverItems } from './loop-over-items/index.ts';
import { manualTrigger } from './manual-trigger/index.ts';
import { markdown } from './markdown/index.ts';
import { merge } from './merge/index.ts';
import { mongoDb } from './mongodb/index.ts';
import { moveBinaryData } from './move-binary-data/index.ts';
import { mySql } from './mysql/index.ts';
import { natsTrigger } from './nats-trigger/index.ts';
import { noOp } from './no-op/index.ts';
import { postgres } from './postgres/index.ts';
import { readWriteFile } from './read-write-file/index.ts';
import { readBinaryFile, readBinaryFiles, writeBinaryFile } from './read-write-file/legacy.ts';
import { redis } from './redis/index.ts';
import { removeDuplicates } from './remove-duplicates/index.ts';
import { renameKeys } from './rename-keys/index.ts';
import { respondToWebhook } from './respond-to-webhook/index.ts';
import { rssRead, rssTrigger } from './rss/index.ts';
import { awsS3, s3 } from './s3/index.ts';
import { scheduleTrigger } from './schedule-trigger/index.ts';
import { sendEmail } from './send-email/index.ts';
import { set } from './set/index.ts';
import { slack } from './slack/index.ts';
import { slackTrigger } from './slack/trigger.ts';
import { sort } from './sort/index.ts';
import { splitOut } from './split-out/index.ts';
import { spreadsheetFile } from './spreadsheet-file/index.ts';
import { stickyNote } from './sticky-note/index.ts';
import { stopAndError } from './stop-and-error/index.ts';
import { summarize } from './summarize/index.ts';
import { switchNode } from './switch/index.ts';
import { telegram } from './telegram/index.ts';
import { telegramTrigger } from './telegram/trigger.ts';
import { wait } from './wait/index.ts';
import { webhook } from './webhook/index.ts';
import { xml } from './xml/index.ts';
import { extractFromFile } from './extract-from-file/index.ts';

const groups: Record<NonNullable<NodeDescription['group']>, NodeType[]> = {
  Triggers: [
    webhook,
    scheduleTrigger,
    formTrigger,
    manualTrigger,
    executeWorkflowTrigger,
    errorTrigger,
    localFileTrigger,
    imapTrigger,
    rssTrigger,
    natsTrigger,
    googleSheetsTrigger,
    gmailTrigger,
    slackTrigger,
    telegramTrigger,
    cronNode,
    interval,
  ],
  Flow: [
    ifNode,
    switchNode,
    filter,
    merge,
    loopOverItems,
    wait,
    executeWorkflow,
    compareDatasets,
    stopAndError,
    executionData,
    noOp,
    stickyNote,
  ],
  Transform: [
    set,
    code,
    splitOut,
    aggregate,
    sort,
    limit,
    removeDuplicates,
    summarize,
    renameKeys,
    dateTime,
    crypto,
    jwt,
    html,
    markdown,
    xml,
    htmlExtract,
    itemLists,
    functionNode,
    functionItemNode,
  ],
  Files: [
    extractFromFile,
    convertToFile,
    readWriteFile,
    compression,
    editImage,
    spreadsheetFile,
    moveBinaryData,
    readBinaryFile,
    readBinaryFiles,
    writeBinaryFile,
  ],
  'Web and mail': [httpRequest, respondToWebhook, form, sendEmail, graphql, rssRead, ftp],
  'Data stores': [postgres, mySql, mongoDb, redis, s3, awsS3],
  Apps: [googleSheets, gmail, slack, telegram],
};

export const builtInNodes: NodeType[] = Object.entries(groups).flatMap(([group, types]) =>
  types.map((type) => ({ ...type, description: { ...type.description, group: group as keyof typeof groups } })),
);
