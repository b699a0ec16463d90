// Writes each published package's report.api.md from the output of `yarn tsc`. With --check, fails if one is out of date.
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
} from '@microsoft/api-extractor';
import { globSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const folders = globSync('{packages,plugins}/*/package.json')
  .filter(file => !JSON.parse(readFileSync(file, 'utf8')).private)
  .map(dirname);
const entryOf = folder => resolve('dist-types', folder, 'src/index.d.ts');
const paths = Object.fromEntries(
  folders.map(folder => [
    JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')).name,
    [entryOf(folder)],
  ]),
);

const configs = folders.map(folder =>
  ExtractorConfig.prepare({
    packageJsonFullPath: resolve(folder, 'package.json'),
    configObject: {
      projectFolder: resolve(folder),
      mainEntryPointFilePath: entryOf(folder),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: {
            paths,
            module: 'esnext',
            moduleResolution: 'bundler',
            target: 'esnext',
            skipLibCheck: true,
            types: [],
          },
          files: folders.map(entryOf),
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'report',
        reportFolder: resolve(folder),
        reportTempFolder: resolve('dist-types', folder),
        includeForgottenExports: true,
      },
    },
  }),
);

const compilerState = CompilerState.create(configs[0], {
  additionalEntryPoints: folders.map(entryOf),
});
const isCheck = process.argv.includes('--check');
for (const config of configs) {
  const { apiReportChanged } = Extractor.invoke(config, {
    compilerState,
    localBuild: !isCheck,
    messageCallback: message =>
      (message.handled = message.logLevel !== 'error'),
  });
  if (!apiReportChanged) continue;
  console.log(
    `${config.reportFilePath} ${isCheck ? 'is out of date: run `yarn api-reports`' : 'has changed'}`,
  );
  if (isCheck) process.exitCode = 1;
}
