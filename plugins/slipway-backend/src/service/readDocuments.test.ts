import { readDocuments } from './readDocuments';

const bomb = Array.from(
  { length: 9 },
  (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`,
).join('\n');

it.each([
  ['nested more than 64', '['.repeat(500_000)],
  ['nested more than 64', '- '.repeat(500_000)],
  ['too many values', `[${'1,'.repeat(400_000)}]`],
  ['alias count', `a0: &a0 x\n${bomb}`],
  ['circular', 'a: &a [*a]'],
  ['at line 2, column 1', 'a:\n\tb: 1'],
])('refuses a body with "%s"', async (message, text) => {
  await expect(readDocuments(text)).rejects.toThrow(message);
});
