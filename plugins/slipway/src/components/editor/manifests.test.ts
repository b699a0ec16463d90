import { readManifests, withManifest, withValue } from './manifests';

it('changes one value, and keeps comments, order and the other documents', () => {
  const text = 'kind: A # first\nspec: {}\n---\nkind: B\n';
  expect(withValue(text, [0, 'spec', 'git', 'repo'], 'x')).toBe(
    'kind: A # first\nspec:\n  git:\n    repo: x\n---\nkind: B\n',
  );
  expect(withValue(text, [0, 'kind'], 'C')).toBe(text.replace('A', 'C'));
  expect(withValue(text, [0], undefined)).toBe('kind: B\n');
});

it.each([
  '1.10',
  'no',
  'true',
  ' padded ',
  'two\nlines\n',
  '\n',
  'a: b # c',
  '---',
])('keeps the text %j as it was typed', typed => {
  const text = withValue(
    withManifest(withManifest('', { spec: {} }), { kind: 'B' }),
    [0, 'spec', 'tag'],
    typed,
  );
  expect(readManifests(text).manifests).toEqual([
    { spec: { tag: typed } },
    { kind: 'B' },
  ]);
});

it('says where the text is not YAML', () => {
  expect(readManifests('a: [\nb: 1').problem).toMatch(/line 2/);
});
