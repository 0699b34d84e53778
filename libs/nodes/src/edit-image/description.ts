import {
  choice,
  collection,
  type NodeDescription,
  number,
  type Property,
  requiredText,
  rows,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';

export interface Edit {
  operation: keyof typeof EDITS;
  width: number;
  height: number;
  positionX: number;
  positionY: number;
  resizeOption: 'maximumArea' | 'minimumArea' | 'ignoreAspectRatio' | 'onlyIfLarger' | 'onlyIfSmaller' | 'percent';
  rotate: number;
  backgroundColor: string;
  sigma: number;
  borderWidth: number;
  borderHeight: number;
  borderColor: string;
  dataPropertyNameComposite: string;
  operator: 'Over' | 'Add' | 'Atop' | 'Difference' | 'In' | 'Multiply' | 'Out' | 'Xor';
}

export type ImageParameters = { dataPropertyName: string } & (
  | { operation: 'information' }
  | ({ options: ImageOptions } & (Edit | { operation: 'multiStep'; operations: { operations?: Edit[] } }))
);

export interface ImageOptions {
  fileName?: string;
  destinationKey?: string;
  format?: 'jpeg' | 'png' | 'webp' | 'gif' | 'tiff';
  quality?: number;
}

const EDITS = {
  border: 'Border',
  resize: 'Resize',
  crop: 'Crop',
  rotate: 'Rotate',
  blur: 'Blur',
  composite: 'Composite',
  create: 'Create',
};

const size = (side: number): Property[] => [number('width', 'Width', side), number('height', 'Height', side)];
const position = [number('positionX', 'From the Left'), number('positionY', 'From the Top')];

const editProperties: Property[] = [
  ...shownWhen({ operation: ['resize'] }, [
    ...size(500),
    choice('resizeOption', 'Fit', [
      'maximumArea',
      'minimumArea',
      'ignoreAspectRatio',
      'onlyIfLarger',
      'onlyIfSmaller',
      'percent',
    ]),
  ]),
  ...shownWhen({ operation: ['crop'] }, [...size(500), ...position]),
  ...shownWhen({ operation: ['create'] }, size(50)),
  ...shownWhen({ operation: ['rotate'] }, [
    number('rotate', 'Degrees Clockwise'),
    text('backgroundColor', 'Background', '#ffffffff'),
  ]),
  ...shownWhen({ operation: ['create'] }, [text('backgroundColor', 'Background', '#ffffff00')]),
  ...shownWhen({ operation: ['blur'] }, [
    number('blur', 'Radius (follows from the sigma)', 5),
    number('sigma', 'Sigma', 2),
  ]),
  ...shownWhen({ operation: ['border'] }, [
    number('borderWidth', 'Width', 10),
    number('borderHeight', 'Height', 10),
    text('borderColor', 'Colour', '#000000'),
  ]),
  ...shownWhen({ operation: ['composite'] }, [
    requiredText('dataPropertyNameComposite', 'File to Lay on Top'),
    choice('operator', 'Operator', ['Over', 'Add', 'Atop', 'Difference', 'In', 'Multiply', 'Out', 'Xor']),
    ...position,
  ]),
];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.editImage',
  displayName: 'Edit Image',
  description: 'Measures, resizes, crops, turns or combines images.',
  version: [1],
  properties: [
    selector('operation', 'Operation', { ...EDITS, information: 'Get Information', multiStep: 'Several Steps' }),
    requiredText('dataPropertyName', 'Input File', 'data'),
    ...editProperties,
    ...shownWhen({ operation: ['multiStep'] }, [
      rows('operations', 'Steps', 'operations', [selector('operation', 'Operation', EDITS), ...editProperties]),
    ]),
    ...shownWhen({ operation: [...Object.keys(EDITS), 'multiStep'] }, [
      collection('options', 'Options', [
        text('fileName', 'File Name'),
        text('destinationKey', 'Output File'),
        choice('format', 'Format', ['jpeg', 'png', 'webp', 'gif', 'tiff']),
        number('quality', 'Quality, from 1 to 100', 100),
      ]),
    ]),
  ],
};
