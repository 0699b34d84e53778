import { NodeError } from '@millrace/node-kit';
import sharp, { type Blend, type ResizeOptions, type Sharp } from 'sharp';
import type { Edit, ImageOptions } from './description.ts';

const MAX_PIXELS = 50_000_000;

const FITS: Record<Edit['resizeOption'], ResizeOptions> = {
  maximumArea: { fit: 'inside' },
  minimumArea: { fit: 'outside' },
  ignoreAspectRatio: { fit: 'fill' },
  percent: { fit: 'fill' },
  onlyIfLarger: { fit: 'inside', withoutEnlargement: true },
  onlyIfSmaller: { fit: 'inside', withoutReduction: true },
};

// Only plain raster formats are opened: the loaders of SVG and the like do far more than decode.
sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({
  operation: ['Jpeg', 'Png', 'Webp', 'Nsgif', 'Tiff'].map((format) => `VipsForeignLoad${format}Buffer`),
});

export function open(content: Buffer): Sharp {
  return sharp(content, { limitInputPixels: MAX_PIXELS });
}

/** Applies the edits in turn. `read` gives a file of the item: the image itself, or the one under a key. */
export async function edited(
  edits: Edit[],
  read: (key?: string) => Promise<Buffer>,
  options: ImageOptions,
): Promise<{ content: Buffer; format: string }> {
  const source = edits[0]?.operation === 'create' ? undefined : await read();
  const format = options.format ?? (source ? (await open(source).metadata()).format : 'png');
  let content = source;
  // One pipeline has its own order of operations, so each edit gets a new one.
  for (const edit of edits) content = await (await apply(edit, content!, read)).png({ compressionLevel: 0 }).toBuffer();
  const quality = format === 'png' || format === 'gif' ? undefined : options.quality;
  return { content: await open(content!).toFormat(format, { quality }).toBuffer(), format };
}

async function apply(edit: Edit, content: Buffer, read: (key: string) => Promise<Buffer>): Promise<Sharp> {
  if (edit.operation === 'create') {
    return sharp({
      create: { ...checkedSize(edit.width, edit.height), channels: 4, background: edit.backgroundColor },
    });
  }
  const image = open(content);
  const { width, height } = await image.metadata();
  const [left, top] = [Math.round(edit.positionX), Math.round(edit.positionY)];
  switch (edit.operation) {
    case 'resize': {
      const [across, down] = edit.resizeOption === 'percent' ? [width / 100, height / 100] : [1, 1];
      const size = checkedSize(edit.width * across, edit.height * down);
      const cover = Math.max(size.width / width, size.height / height);
      if (edit.resizeOption === 'minimumArea') checkedSize(width * cover, height * cover);
      return image.resize({ ...size, ...FITS[edit.resizeOption] });
    }
    case 'crop':
      return image.extract({
        left,
        top,
        ...checkedSize(Math.min(edit.width, width - left), Math.min(edit.height, height - top)),
      });
    case 'rotate':
      return image.rotate(edit.rotate, { background: edit.backgroundColor });
    case 'blur':
      return image.blur(edit.sigma);
    case 'border': {
      const { borderWidth: side, borderHeight: end, borderColor: background } = edit;
      checkedSize(width + 2 * side, height + 2 * end);
      return image.extend({ left: side, right: side, top: end, bottom: end, background });
    }
    case 'composite': {
      const input = await read(edit.dataPropertyNameComposite);
      return image.composite([
        { input, left, top, blend: edit.operator.toLowerCase() as Blend, limitInputPixels: MAX_PIXELS },
      ]);
    }
  }
}

function checkedSize(across: number, down: number): { width: number; height: number } {
  const [width, height] = [Math.round(across), Math.round(down)];
  if (width > 0 && height > 0 && width * height <= MAX_PIXELS) return { width, height };
  throw new NodeError(`The image would be ${width} by ${height}, but must have from 1 to ${MAX_PIXELS} pixels`);
}
