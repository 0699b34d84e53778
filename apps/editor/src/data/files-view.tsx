import type { BinaryFile } from '@millrace/workflow';
import { useQuery } from '@tanstack/react-query';
import { Download, Eye } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { send, withQuery } from '../api/client.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { bytes } from '../ui/format.ts';
import { Loaded } from '../ui/notice.tsx';
import { download } from '../ui/transfer.tsx';
import type { Numbered } from './item-views.tsx';

const LARGEST_PREVIEW = 20e6;
const LONGEST_TEXT = 200_000;
/** SVG is left out: as a document of this origin it could run a script. It is shown as text. */
const MEDIA = /^(image\/(png|jpeg|gif|webp|avif|bmp)|(audio|video)\/[\w.-]+)$/;
const TEXT = /^text\/|json|xml|javascript|yaml|csv/;

interface Props {
  executionId: string;
  file: BinaryFile;
}

async function contentOf({ executionId, file }: Props): Promise<Blob> {
  return (await send('GET', withQuery(`/executions/${executionId}/files`, { id: file.id }))).blob();
}

function Media({ content, type }: { content: Blob; type: string }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(content.slice(0, content.size, type));
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [content, type]);
  return type.startsWith('image/') ? <img src={url} alt="The file" /> : <video src={url} controls />;
}

function Preview(props: Props): ReactNode {
  const { id, fileName, mimeType } = props.file;
  const query = useQuery({
    queryKey: ['file', id, mimeType],
    gcTime: 0,
    staleTime: 'static',
    queryFn: async () => {
      const content = await contentOf(props);
      return MEDIA.test(mimeType) ? content : content.slice(0, LONGEST_TEXT).text();
    },
  });
  return (
    <Dialog title={fileName ?? 'File'} wide>
      <div className="preview" tabIndex={0}>
        <Loaded query={query}>
          {(content) =>
            typeof content === 'string' ? <pre>{content}</pre> : <Media content={content} type={mimeType} />
          }
        </Loaded>
      </div>
      {!MEDIA.test(mimeType) && props.file.bytes > LONGEST_TEXT && (
        <small>The first {bytes(LONGEST_TEXT)} are shown.</small>
      )}
    </Dialog>
  );
}

export function FilesView({ executionId, items }: { executionId: string; items: Numbered[] }): ReactNode {
  return items.flatMap(({ index, item }) =>
    Object.entries(item.binary ?? {}).map(([field, file]) => (
      <div key={`${index} ${field}`} className="list-row">
        <span className="item-number">{index + 1}</span>
        <div className="grow clipped">
          <strong>{file.fileName ?? field}</strong>
          <small>{[field, file.mimeType, bytes(file.bytes)].join(' · ')}</small>
        </div>
        {file.bytes <= LARGEST_PREVIEW && (MEDIA.test(file.mimeType) || TEXT.test(file.mimeType)) && (
          <Button icon={Eye} onClick={() => openDialog(<Preview executionId={executionId} file={file} />)}>
            Preview
          </Button>
        )}
        <Button
          icon={Download}
          onClick={async () => download(file.fileName ?? field, await contentOf({ executionId, file }))}
        >
          Download
        </Button>
      </div>
    )),
  );
}
