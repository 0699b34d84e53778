import { appendFile, mkdir, rename, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { prepareNode } from '@millrace/node-kit/testing';
import { testDisk } from '../disk/testing.ts';
import { localFileTrigger } from './index.ts';

const events = ['add', 'change', 'unlink', 'addDir', 'unlinkDir'];

/** Published after all that is on the disk, unless `since` says otherwise. Each look is 3 s after the last. */
function watch({ disk, at }, given = {}, since = Date.now() + 1000) {
  const { parameters } = prepareNode(localFileTrigger, { parameters: { path: at(''), events, ...given } });
  let now = Date.now();
  let state;
  const peek = (later = 0) => localFileTrigger.trigger.look({ parameters, disk, since, now: now + later, state });
  const look = async () => {
    now += 3000;
    const result = await peek();
    state = result.state;
    return result.firings.map(({ items: [{ json }] }) => `${json.event} ${json.path.replace(at(''), '')}`);
  };
  return { peek, look, settled: async () => [...(await look()), ...(await look())] };
}

test('each kind of change fires once, and what was there does not', async () => {
  await using place = await testDisk('kept', 'changed', 'old/gone');
  const { settled } = watch(place);
  expect(await settled()).toEqual([]);
  await appendFile(place.at('changed'), '!');
  await rm(place.at('old'), { recursive: true });
  await mkdir(place.at('new'));
  await writeFile(place.at('new/a'), '');
  expect((await settled()).sort()).toEqual([
    'add new/a',
    'addDir new',
    'change changed',
    'unlink old/gone',
    'unlinkDir old',
  ]);
  expect(await settled()).toEqual([]);
});

test('a file fires when it has stopped growing, under one name whoever looks', async () => {
  await using place = await testDisk();
  const { look, peek } = watch(place, {}, 0);
  for (const piece of 'abc') {
    await appendFile(place.at('a'), piece);
    expect(await look()).toEqual([]);
  }
  const [first, second] = await Promise.all([peek(2000), peek(9000)]);
  expect(first.firings).toMatchObject([{ at: Math.floor((await stat(place.at('a'))).ctimeMs) }]);
  expect(second.firings).toEqual(first.firings);
});

test('options narrow what is seen, and a link out of the folder shows nothing', async () => {
  await using place = await testDisk('a', 'a.tmp', 'sub/b', 'sub/deep/c', '../outside/d');
  await symlink(place.at('../outside'), place.at('door'));
  const options = { ignoreInitial: false, ignored: '**/*.tmp', depth: 1 };
  expect(await watch(place, { events: ['add'], options }).settled()).toEqual(['add a', 'add sub/b']);
});

test('a watched file changes when another takes its place', async () => {
  await using place = await testDisk('a', 'longer');
  const { settled } = watch(place, { triggerOn: 'file', path: place.at('a') });
  await settled();
  await rename(place.at('longer'), place.at('a'));
  expect(await settled()).toEqual(['change a']);
});

test('a missing folder is an error, and no event', async () => {
  await using place = await testDisk();
  await expect(watch(place, { path: place.at('unmounted') }).look()).rejects.toThrow('no folder');
});
