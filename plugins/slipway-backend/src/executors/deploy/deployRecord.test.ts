import { isOlder } from './deployRecord';

const commit = (
  id: string,
  committedAt: number,
  ancestors: string[] = [],
  repo = 'app',
) => ({
  repo,
  revision: 'main',
  commit: id.repeat(40),
  committedAt,
  ancestors,
});

it.each([
  [
    'a parent with a later clock',
    commit('a', 9),
    commit('b', 1, ['aaaa']),
    true,
  ],
  [
    'a child with an earlier clock',
    commit('b', 1, ['aaaa']),
    commit('a', 9),
    false,
  ],
  ['a distant earlier commit', commit('a', 1), commit('b', 9), true],
  ['the same commit', commit('a', 1), commit('a', 1), false],
  [
    'a commit of another repository',
    commit('a', 1, [], 'other'),
    commit('b', 9),
    false,
  ],
])('judges whether %s is older', (_, candidate, deployed, expected) => {
  expect(isOlder(candidate, deployed)).toBe(expected);
});
