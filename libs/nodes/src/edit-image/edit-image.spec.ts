import { expect, test } from '@jest/globals';
import { itemOutputs, jsonOutputs } from '@millrace/node-kit/testing';
import { editImage } from './index.ts';

async function after(parameters) {
  const created = await itemOutputs(editImage, { parameters: { operation: 'create', width: 200, height: 100 } });
  const inputs = await itemOutputs(editImage, { parameters, inputs: created });
  const [[{ format, Geometry }]] = await jsonOutputs(editImage, { parameters: { operation: 'information' }, inputs });
  return [format, Geometry].map(String).join(' ');
}

test.each([
  [{ operation: 'resize', width: 50, height: 50 }, 'PNG 50x25'],
  [{ operation: 'resize', width: 50, height: 50, resizeOption: 'minimumArea' }, 'PNG 100x50'],
  [{ operation: 'resize', resizeOption: 'onlyIfLarger', options: { format: 'jpeg' } }, 'JPEG 200x100'],
  [{ operation: 'resize', width: 10, height: 50, resizeOption: 'percent' }, 'PNG 20x50'],
  [{ operation: 'crop', positionX: 150 }, 'PNG 50x100'],
  [{ operation: 'composite', dataPropertyNameComposite: 'data', positionX: 5 }, 'PNG 200x100'],
  [
    {
      operation: 'multiStep',
      operations: { operations: [{ operation: 'rotate', rotate: 90 }, { operation: 'blur' }, {}] },
    },
    'PNG 120x220',
  ],
])('%j gives %s', async (parameters, expected) => {
  expect(await after(parameters)).toBe(expected);
});

test('an image past the limit is not made', async () => {
  await expect(after({ operation: 'resize', width: 1e5, height: 1e5 })).rejects.toThrow('pixels');
});

test('SVG is not opened', async () => {
  const files = { data: { content: '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>' } };
  await expect(jsonOutputs(editImage, { parameters: { operation: 'information' }, files })).rejects.toThrow(
    'unsupported',
  );
});
