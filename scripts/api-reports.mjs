// Writes each published package's report.api.md from the output of `yarn tsc`. With --check, fails if one is out of date.
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
} from '@microsoft/api-extractor';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import ts from 'typescript';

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
        reportFolder: resolve('dist-types', folder),
        reportTempFolder: resolve('dist-types', folder),
        includeForgottenExports: true,
      },
    },
  }),
);

// The compiler writes an inferred type's members in the order that it happened to meet them.
function sortMembers(context, print) {
  const sorted = nodes =>
    context.factory.createNodeArray(
      [...nodes].sort((a, b) => (print(a) < print(b) ? -1 : 1)),
    );
  return function visit(original) {
    const node = ts.visitEachChild(original, visit, context);
    if (ts.isUnionTypeNode(node))
      return context.factory.updateUnionTypeNode(node, sorted(node.types));
    // The order of overloads has a meaning.
    if (
      ts.isTypeLiteralNode(node) &&
      node.members.every(ts.isPropertySignature)
    )
      return context.factory.updateTypeLiteralNode(node, sorted(node.members));
    return node;
  };
}

function inStableOrder(report) {
  const [, heading, code] = /^(.*?```ts\n)(.*)```\s*$/s.exec(report);
  const source = ts.createSourceFile(
    'report.d.ts',
    code,
    ts.ScriptTarget.Latest,
  );
  const printer = ts.createPrinter({ removeComments: true });
  const print = node =>
    printer.printNode(ts.EmitHint.Unspecified, node, source);
  const [sorted] = ts.transform(source, [
    context => sortMembers(context, print),
  ]).transformed;
  return `${heading}${printer.printFile(sorted)}\`\`\`\n`;
}

const compilerState = CompilerState.create(configs[0], {
  additionalEntryPoints: folders.map(entryOf),
});
const isCheck = process.argv.includes('--check');
for (const config of configs) {
  Extractor.invoke(config, {
    compilerState,
    localBuild: true,
    messageCallback: message =>
      (message.handled = message.logLevel !== 'error'),
  });
  const report = inStableOrder(readFileSync(config.reportTempFilePath, 'utf8'));
  const file = resolve(config.projectFolder, 'report.api.md');
  if (existsSync(file) && readFileSync(file, 'utf8') === report) continue;
  if (isCheck) {
    console.log(`${file} is out of date: run "yarn api-reports"`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, report);
    console.log(`${file} has changed`);
  }
}
