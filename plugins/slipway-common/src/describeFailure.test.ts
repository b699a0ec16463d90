import { describeFailure } from './describeFailure';

it.each([
  ['It failed.', 'Read the log.', 'It failed. Read the log.'],
  ['It said: no space', 'Read the log.', 'It said: no space. Read the log.'],
  ['It said: no space!\n', 'Read the log.', 'It said: no space! Read the log.'],
  ['It said: no space', undefined, 'It said: no space'],
])('joins %j and %j', (message, hint, text) => {
  expect(describeFailure({ message, hint })).toBe(text);
});
