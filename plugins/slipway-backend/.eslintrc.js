// Each layer may import only the folders beside it. Files at the top of src are for everyone.
const DATA = ['config', 'git', 'registry', 'store'];
const ENGINE = [
  'builders',
  'builds',
  'cluster',
  'executors',
  'health',
  'logs',
  'planning',
  'runs',
  'schedules',
  'supports',
];
const DOORS = ['actions', 'api'];
const LAYERS = [
  [DOORS, ['service']],
  [['generate'], ['api', 'compat', 'kinds', ...ENGINE]],
  [['compat'], ['service', ...ENGINE, ...DATA]],
  [['service'], [...ENGINE, ...DATA]],
  [['announcements'], DATA],
  [ENGINE, DATA],
  [DATA, []],
  [['kinds'], []],
];

const all = LAYERS.flatMap(([folders]) => folders);
const paths = folders => folders.map(folder => `${__dirname}/src/${folder}`);
const zones = LAYERS.map(([own, below]) => ({
  target: paths(own),
  from: paths(all.filter(one => !own.includes(one) && !below.includes(one))),
  message: 'Imports point one way; see docs/architecture.md.',
}));

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  overrides: [
    {
      files: ['src/**'],
      excludedFiles: ['*.test.ts'],
      // The rule passes over any import that it cannot resolve.
      settings: { 'import/resolver': { node: { extensions: ['.ts'] } } },
      rules: { 'import/no-restricted-paths': ['error', { zones }] },
    },
  ],
});
