const { default: Sequencer } = require('@jest/test-sequencer');

// Jest starts the largest files first. These are small, but wait for minutes,
// so at the end they would keep an idle machine waiting too.
const WAITING = /\/(lifecycle|graph|sideRuns|diagnosis)\.cluster\.test\.ts$/;

module.exports = class WaitingTestsFirst extends Sequencer {
  sort(tests) {
    const waits = test => Number(WAITING.test(test.path));
    return super.sort(tests).sort((a, b) => waits(b) - waits(a));
  }
};
